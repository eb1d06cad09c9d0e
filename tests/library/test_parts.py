from collections import Counter

from ontodoc import Library
from ontodoc.library.core import LibraryCore


def test_no_capability_hides_anothers_method():
    parts = [part for part in Library.__mro__ if part not in LibraryCore.__mro__]
    names = Counter(name for part in parts for name in vars(part) if not hasattr(LibraryCore, name))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("__")] == []
