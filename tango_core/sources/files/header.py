"""Finds columns by name, whatever their case, spacing, accents or position."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from functools import lru_cache

from tango_core.domain.identity import digest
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


def _positions(names: list[str]) -> dict[str, int]:
    return {name: position for position, name in reversed(list(enumerate(names)))}


class Header:
    def __init__(self, cells: Sequence[str]) -> None:
        self.names = [one_line(cell.lstrip("\ufeff")) for cell in cells]
        self._bare = [
            _bare(name[:-5] if name[-1:] in (")", "]") and currency_in(name) else name) for name in self.names
        ]
        self._positions = _positions(self._bare)
        # The column that the merchant named for each field.
        self.mapping: Mapping[str, str] = {}

    @property
    def mark(self) -> str:
        """The same for headers that differ only in order, case and spacing."""
        return digest(" ".join(sorted(filter(None, map(_bare, self.names)))))

    def named(self, name: str) -> int | None:
        """By a column's own name, which may hold a comma."""
        spellings = list(map(_bare, self.names))
        return spellings.index(_bare(name)) if _bare(name) and _bare(name) in spellings else None

    def renamed(self, names: Mapping[str, str]) -> "Header":
        """Finds columns under other names, unless those are taken. Messages keep the file's own."""
        free = {_bare(old): _bare(new) for old, new in names.items() if _bare(new) not in self._positions}
        return self._with([free.get(name, name) for name in self._bare])

    def mapped(self, mapping: Mapping[str, str], synonyms: Synonyms) -> "Header":
        """Each mapped column takes its field's first name, and its rivals lose theirs."""
        rivals = {_bare(name) for field in mapping for name in synonyms[field].split(",")}
        bare = ["" if name in rivals else name for name in self._bare]
        for field, name in mapping.items():
            if (position := self.named(name)) is not None:
                bare[position] = _bare(synonyms[field].partition(",")[0])
        header = self._with(bare)
        header.mapping = mapping
        return header

    def _with(self, bare: list[str]) -> "Header":
        header = copy(self)
        header._bare, header._positions = bare, _positions(bare)
        return header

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
