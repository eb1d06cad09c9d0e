"""From matches between claims to papers. The groups depend on the claims alone, never on the order of their coming."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations, groupby, product

Link = tuple[float, int, int]  # a score and two items
_SAMPLE = 16  # of a group's members or rivals that are checked: a paper rarely has more sources


def group(count: int, links: Iterable[Link], are_apart: Callable[[int, int, float], bool]) -> list[list[int]]:
    """Group the items 0 to count - 1 along the links, best first, never joining two that `are_apart` at that score.

    An item that fits two rival groups equally well joins neither, since either choice would be a guess.
    """
    head = list(range(count))  # of each item's group
    members = {item: [item] for item in head}

    def clash(one: int, other: int, score: float) -> bool:
        return any(are_apart(a, b, score) for a, b in product(members[one][:_SAMPLE], members[other][:_SAMPLE]))

    for score, tier in groupby(sorted(links, key=lambda link: (-link[0], link)), key=lambda link: link[0]):
        pairs = [(head[a], head[b]) for _, a, b in tier if head[a] != head[b] and not clash(head[a], head[b], score)]
        suitors = defaultdict(set)
        for a, b in pairs:
            suitors[a].add(b)
            suitors[b].add(a)
        torn = {
            item
            for item, rivals in suitors.items()
            if any(clash(a, b, score) for a, b in combinations(sorted(rivals)[:_SAMPLE], 2))
        }
        for a, b in pairs:
            first, second = sorted((head[a], head[b]))
            if a not in torn and b not in torn and first != second and not clash(first, second, score):
                for item in members[second]:
                    head[item] = first
                members[first] += members.pop(second)
    return list(members.values())
