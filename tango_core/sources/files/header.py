"""Finds columns by name, whatever their case, spacing, accents or position."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from tango_core.domain.text import fold, one_line

# Each field's column names, separated by commas, the most telling first.
Synonyms = Mapping[str, str]
# Each field's position in a row.
Columns = dict[str, int]

_CURRENCY_CODE = re.compile(r"[(\[]([A-Z]{3})[)\]]$")


@lru_cache(maxsize=4096)
def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", fold(name).replace("%", "percent").replace("#", "number"))


def currency_in(name: str) -> str:
    """The code in a name such as `Price (USD)`."""
    from babel.numbers import is_currency

    found = _CURRENCY_CODE.search(name)
    return found[1] if found and is_currency(found[1]) else ""


class Header:
    def __init__(self, cells: Sequence[str]) -> None:
        self.names = [one_line(cell.lstrip("\ufeff")) for cell in cells]
        self._bare = [
            _bare(name[:-5] if name[-1:] in (")", "]") and currency_in(name) else name) for name in self.names
        ]
        self._positions = {name: position for position, name in reversed(list(enumerate(self._bare)))}

    def position(self, synonyms: str) -> int | None:
        found = (self._positions.get(_bare(name)) for name in synonyms.split(","))
        return next((position for position in found if position is not None), None)

    def has(self, *each_of: str) -> bool:
        return all(self.position(synonyms) is not None for synonyms in each_of)

    def find(self, synonyms: Synonyms) -> Columns:
        """A column goes to the first field that asks for it."""
        columns: Columns = {}
        for field, names in synonyms.items():
            for name in names.split(","):
                position = self._positions.get(_bare(name))
                if position is not None and position not in columns.values():
                    columns[field] = position
                    break
        return columns

    def is_repeated(self, position: int) -> bool:
        return self._bare.count(self._bare[position]) > 1

    def is_same_as(self, cells: Sequence[str]) -> bool:
        pairs = zip(cells, self.names, strict=False)
        return len(cells) > 1 and all(_bare(cell) == _bare(name) for cell, name in pairs)
