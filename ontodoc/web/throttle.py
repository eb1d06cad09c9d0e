"""A limit on guessing passwords."""

import math
import time
from collections import Counter, deque

WINDOW_SECONDS = 300
# An account's own limit is the highest, so that one stranger cannot lock its owner out.
LIMITS = {"pair": 5, "address": 20, "account": 50}


class Throttle:
    """Counts attempts when they start, so that parallel ones count too. Call it from the event loop alone."""

    def __init__(self) -> None:
        self._attempts: deque[tuple[float, str, str]] = deque()

    def wait(self, address: str, account: str) -> int:
        """Seconds until this attempt would be allowed. At 0 it is, and it has been counted."""
        now, account = time.monotonic(), account.casefold()
        while self._attempts and self._attempts[0][0] < now - WINDOW_SECONDS:
            self._attempts.popleft()
        counts: Counter[str] = Counter()
        for when, there, who in reversed(self._attempts):
            counts.update(pair=(there, who) == (address, account), address=there == address, account=who == account)
            if any(counts[kind] >= limit for kind, limit in LIMITS.items()):
                return max(math.ceil(when + WINDOW_SECONDS - now), 1)
        self._attempts.append((now, address, account))
        return 0

    def forgive(self, address: str, account: str) -> None:
        self._attempts = deque(attempt for attempt in self._attempts if attempt[1:] != (address, account.casefold()))
