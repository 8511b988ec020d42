"""Order numbers as sheets really have them: used again each month, or without their leading zeros."""

import re
from collections.abc import Container
from datetime import date
from itertools import count

_DATED = re.compile(r" \(\d{4}-\d\d-\d\d( \d+)?\)$")


def as_written(number: str) -> str:
    """Without the date that tells it from another order of that number."""
    return _DATED.sub("", number) if number.endswith(")") else number


def unused(number: str, day: date, taken: Container[str]) -> str:
    """The number itself, else `1 (2026-02-03)`, else `1 (2026-02-03 2)`."""
    if number not in taken:
        return number
    written = as_written(number)
    names = (f"{written} ({day})" if turn == 1 else f"{written} ({day} {turn})" for turn in count(1))
    return next(name for name in names if name not in taken)


def is_first(number: str) -> bool:
    return bool(re.fullmatch(r"\D*0*1", number))


def without_zeros(code: str) -> str:
    """As a spreadsheet saves it."""
    return code.lstrip("0") or "0" if code.isdecimal() else code
