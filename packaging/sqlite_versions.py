"""Which versions of SQLite may ship: those without the WAL-reset bug."""

_FIXED = (3, 51, 3)
_BACKPORTS = ((3, 44, 6), (3, 50, 7))


def is_safe(version: str) -> bool:
    numbers = tuple(map(int, version.split(".")))
    return numbers >= _FIXED or any(numbers[:2] == fixed[:2] and numbers >= fixed for fixed in _BACKPORTS)
