"""Blocks of rows in a temporary file, so that memory does not grow with the table."""

import mmap
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa

# Enough for most values to repeat within a block, in under 200 MB as Python's objects.
BLOCK_ROWS = 40_000
_BLOCK_BYTES = 32_000_000


class Spool:
    """Of `pyarrow.RecordBatch`es."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._written: list[tuple[int, int, Any]] = []
        self._waiting: list[Any] = []
        self._rows = self._bytes = 0

    def append(self, cells: Any) -> None:
        self._waiting.append(cells)
        self._rows += len(cells)
        self._bytes += cells.get_total_buffer_size()
        if self._rows >= BLOCK_ROWS or self._bytes >= _BLOCK_BYTES:
            self._write()

    def __len__(self) -> int:
        self._write()
        return len(self._written)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, position: int) -> Any:
        """Mapped, so that only the columns in use are read."""
        start, size, schema = self._written[position]
        mapped = mmap.mmap(self._file.fileno(), size, access=mmap.ACCESS_READ, offset=start)
        return pa.ipc.read_record_batch(pa.py_buffer(mapped), schema)

    def _write(self) -> None:
        if self._waiting:
            cells = pa.concat_batches(self._waiting)
            self._file.write(bytes(-self._file.tell() % mmap.ALLOCATIONGRANULARITY))
            self._written.append((self._file.tell(), self._file.write(cells.serialize()), cells.schema))
            self._file.flush()
            self._waiting, self._rows, self._bytes = [], 0, 0
