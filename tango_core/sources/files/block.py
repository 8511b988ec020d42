"""Many rows of a table, in Arrow's memory. A reader sees only those whose cells differ."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tango_core.accounts.coded import Coded, Flags, Numbers, repeated
from tango_core.sources.files.batch import BATCH_ROWS, ORIGIN, Batch, Places, Value

# The column with each row's number.
ROW = ""


@dataclass(frozen=True, slots=True)
class Block:
    places: Places
    # A `pyarrow.RecordBatch`: a column of text for each field.
    cells: Any

    def __len__(self) -> int:
        return len(self.cells)

    def take(self, rows: Numbers | Flags) -> "Block":
        if rows.dtype == bool:
            return self if rows.all() else Block(self.places, self.cells.filter(rows))
        return Block(self.places, self.cells.take(rows))

    def part(self, start: int, stop: int) -> "Block":
        return Block(self.places, self.cells[start:stop])

    def only(self, *fields: str) -> "Block":
        """With all fields unless some are named."""
        names = self.cells.schema.names
        kept = [name for name in names if not fields or name in (ROW, *fields) or name.startswith(ORIGIN)]
        return Block(self.places, self.cells.select(kept))

    def batch(self) -> Batch:
        columns = self.cells.to_pydict()
        return Batch(self.places, columns.pop(ROW), columns)

    def batches(self) -> Iterator[Batch]:
        return (self.part(at, at + BATCH_ROWS).batch() for at in range(0, len(self), BATCH_ROWS))

    def read(self, reader: Callable[[Batch], Sequence[Value]], *fields: str) -> Coded[Value]:
        """`reader` gets the first row with each combination of cells in those fields, and no other field."""
        block, codes = self.only(*fields), np.zeros(len(self), np.int64)
        for column in self._columns(fields):
            own = column.dictionary_encode()
            if len(own.dictionary) > 1:
                together = codes * len(own.dictionary) + own.indices.to_numpy()
                if codes.any():
                    together = pa.array(together).dictionary_encode().indices.to_numpy()
                codes = together.astype(np.int64)
        # Arrow numbers them as it first meets them.
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
        return Coded(reader(block.take(firsts).batch()), codes) if len(self) else Coded([], codes)

    def parse(self, parse: Callable[..., Value], *fields: str) -> Coded[Value]:
        """`parse` takes one cell of each field."""
        if not self._columns(fields):
            return repeated(parse(*[""] * len(fields)), len(self))
        return self.read(lambda batch: batch.read(parse, *fields), *fields)

    def texts(self, field: str) -> Coded[str]:
        return self.read(lambda batch: batch.texts(field), field)

    def are_filled(self, field: str) -> Flags:
        lengths = (pc.binary_length(pc.utf8_trim_whitespace(each)) for each in self._columns([field]))
        return next((each.to_numpy() > 0 for each in lengths), np.zeros(len(self), bool))

    def changes(self, *fields: str) -> Flags:
        """Whether each row differs from the one above in one of those fields. The first does."""
        differs: Flags = np.arange(len(self)) == 0
        for column in self._columns(fields):
            differs[1:] |= pc.not_equal(column[1:], column[:-1]).to_numpy(zero_copy_only=False)
        return differs

    def _columns(self, fields: Iterable[str]) -> list[Any]:
        return [self.cells[field] for field in fields if field in self.cells.schema.names]
