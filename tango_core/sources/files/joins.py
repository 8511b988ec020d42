"""Gives each row of one table the cells that other tables hold for its order, customer or product."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from tango_core.domain.records import SourceLog
from tango_core.sources.files.batch import BATCH_ROWS, ORIGIN, Batch, Places, Row
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.part import Part, refusing
from tango_core.sources.files.stash import Stash
from tango_core.sources.files.table import InputTable

Cells = dict[str, str]


def batches_of(part: Part, log: SourceLog) -> Iterator[Batch]:
    for numbers, rows in part.batches(log):
        columns = {field: [row[at] for row in rows] for field, at in part.columns.items()}
        yield Batch(part.places, numbers, dict(columns))


@dataclass
class Lookup:
    """Tables of one kind, such as two years' orders, by the field that other tables refer to."""

    parts: Sequence[Part]
    key: str
    # What a row that refers to nothing here is told. Without it, the row gets blank cells.
    if_missing: str = ""
    # For a table in which a key may repeat.
    takes_the_first: bool = False

    @property
    def fields(self) -> dict[str, str]:
        """The first table's name for each."""
        named = (part.places.columns.items() for part in reversed(self.parts))
        return {field: name for items in named for field, name in items if field != self.key}

    @cached_property
    def stash(self) -> Stash[tuple[str, Cells]]:
        """Each row's file and number, and its cells."""
        stash: Stash[tuple[str, Cells]] = Stash()
        for part in self.parts:
            for batch in batches_of(part, SourceLog("")):
                keys = batch.required_identifiers(self.key)
                rows = (
                    dict(zip(batch.columns, row, strict=True))
                    for row in zip(*batch.columns.values(), strict=True)
                )
                origins = (f"{part.sheet.name}, row {number}" for number in batch.numbers)
                stash.add(zip(map(str.casefold, keys), zip(origins, rows, strict=True), strict=True))
        return stash

    def cells_for(self, batch: Batch) -> list[tuple[str, Cells]]:
        keys = [key.casefold() for key in batch.identifiers(self.key)]
        found, rows = self.stash.take(keys), []
        for position, key in enumerate(keys):
            first, *others = found[key] or [("", {})]
            if self.if_missing and not found[key]:
                raise Row(batch, position).refusal(self.key, self.if_missing)
            if not self.takes_the_first and (
                other := next((each for each in others if each[1] != first[1]), None)
            ):
                fault = f"it refers to both {first[0]} and {other[0]}, which differ. Keep one of them."
                raise Row(batch, position).refusal(self.key, fault)
            rows.append(first)
        return rows


@dataclass
class Joined:
    """A lookup's cell fills a field that the row leaves blank. Then `preferred` applies, in its order."""

    base: Part
    lookups: Sequence[Lookup]
    # A field, and the one whose cell is better where it has one.
    preferred: Mapping[str, str]
    # Given to the first lookup's rows that nothing refers to, so that they too are read.
    stand_in: Cells | None = None

    @cached_property
    def _usable(self) -> list[Lookup]:
        known, usable = set(self.base.columns), []
        for lookup in self.lookups:
            if lookup.parts and lookup.key in known:
                usable.append(lookup)
                known.update(lookup.fields)
        return usable

    @property
    def places(self) -> Places:
        names = dict(self.base.places.columns)
        origins: dict[str, str] = {}
        for lookup in self._usable:
            origins |= {field: ORIGIN + lookup.key for field in lookup.fields if field not in names}
            names = lookup.fields | names
        for field, better in self.preferred.items():
            if better in names:
                names[field] = names.pop(better)
                origins |= {field: origins.pop(better)} if better in origins else {}
        return Places(self.base.sheet.name, names, origins)

    @contextmanager
    def table(self, log: SourceLog, options: ReadOptions) -> Iterator[InputTable]:
        places, sheet = self.places, self.base.sheet
        fields = sorted({*places.columns, *places.origins.values(), *(self.stand_in or ())})
        columns = {field: at for at, field in enumerate(fields)}
        with refusing(sheet.name), tempfile.TemporaryFile() as spool:
            table = InputTable(
                log, self.base.top.header, columns, places, options, options.as_of or sheet.modified_at, spool
            )
            # Products are read, and reported on, in their own right.
            parts = [
                self.base,
                *(part for lookup in self._usable for part in lookup.parts if lookup.key != "product"),
            ]
            table.unused = list(dict.fromkeys(name for part in parts for name in part.unused))
            for batch in self._batches(log):
                for field, better in self.preferred.items():
                    batch.columns[field] = _filled(batch.cells(better), batch.cells(field))
                table.append(batch.numbers, {field: batch.cells(field) for field in fields})
            yield table
            table.write_notes()

    def _batches(self, log: SourceLog) -> Iterator[Batch]:
        for batch in batches_of(self.base, log):
            yield self._completed(batch, self._usable)
        if self.stand_in is not None:
            first, *others = self._usable
            left = first.stash.never_taken()
            while rows := list(islice(left, BATCH_ROWS)):
                batch = Batch(self.base.places, [0] * len(rows), {})
                _add(batch, first, rows)
                batch.columns[first.key] = [cells[first.key] for _, cells in rows]
                batch.columns |= {field: [cell] * len(rows) for field, cell in self.stand_in.items()}
                yield self._completed(batch, others)

    def _completed(self, batch: Batch, lookups: Sequence[Lookup]) -> Batch:
        batch.places = self.places._replace(columns=self.places.columns | self.base.places.columns)
        for lookup in lookups:
            _add(batch, lookup, lookup.cells_for(batch))
        return batch


def _add(batch: Batch, lookup: Lookup, rows: list[tuple[str, Cells]]) -> None:
    batch.columns[ORIGIN + lookup.key] = [origin for origin, _ in rows]
    for field in lookup.fields:
        batch.columns[field] = _filled(batch.cells(field), [cells.get(field, "") for _, cells in rows])


def _filled(cells: Sequence[str], others: Sequence[str]) -> list[str]:
    return [cell if cell.strip() else other for cell, other in zip(cells, others, strict=True)]
