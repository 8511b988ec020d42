"""Keeps a name's writing direction from reaching the figures beside it. Stored text is never changed."""

import re

_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_LEFT_TO_RIGHT = "\u200e"
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# Two spaces part a table's cells, and a colon or a middle dot parts a name from its figure.
_CELL_ENDS = r"  |[:·\t\n]"
_BETWEEN = rf"(?:(?!{_CELL_ENDS}|{_RIGHT_TO_LEFT})[\W\d_])*"
# A size or a number that ends the cell belongs to the name.
_NAME = re.compile(rf"{_RIGHT_TO_LEFT}(?:{_BETWEEN}{_RIGHT_TO_LEFT})*(?:{_BETWEEN}(?={_CELL_ENDS}|$))?")


def unmarked(text: str) -> str:
    """Without direction marks, one of which can turn a later 120 into 021."""
    return text if text.isascii() else _MARKS.sub("", text)


def fenced(text: str) -> str:
    """For a screen, where figures after Hebrew or Arabic would otherwise change places with it."""
    return text if text.isascii() else _NAME.sub(rf"{_LEFT_TO_RIGHT}\g<0>{_LEFT_TO_RIGHT}", unmarked(text))
