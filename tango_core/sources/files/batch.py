"""Some rows of a table, held by column so that `map` does the work per cell."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import ImportQuestion, Topic
from tango_core.sources.files import cells
from tango_core.sources.files.cells import BadCell, Undecided

Value = TypeVar("Value")
# Starts the name of a field that only says where a joined row is from.
ORIGIN = "@"
BATCH_ROWS = 500


class Places(NamedTuple):
    """The file's name, and its own name for each field."""

    file: str
    columns: dict[str, str]
    # For a field that was joined in: the one that holds the file and row that it came from.
    origins: Mapping[str, str] = {}


class OpenCell(UnreadableFile):
    """Its source, which has the whole table, adds the question."""

    def __init__(self, message: str, file: str, field: str, topic: Topic, fault: Undecided) -> None:
        super().__init__(message)
        self.file, self.field, self.topic = file, field, topic
        self.cell, self.values = fault.cell, fault.values


@dataclass(slots=True)
class Batch:
    """A field that the file lacks reads as blank cells."""

    places: Places
    numbers: Sequence[int]
    columns: dict[str, Sequence[str]]

    def __len__(self) -> int:
        return len(self.numbers)

    def part(self, start: int, stop: int) -> "Batch":
        columns = {field: column[start:stop] for field, column in self.columns.items()}
        return Batch(self.places, self.numbers[start:stop], columns)

    def only(self, positions: Sequence[int], *fields: str) -> "Batch":
        columns: dict[str, Sequence[str]] = {
            field: [column[position] for position in positions]
            for field, column in self.columns.items()
            if not fields or field in fields or field.startswith(ORIGIN)
        }
        return Batch(self.places, [self.numbers[position] for position in positions], columns)

    def cells(self, field: str) -> Sequence[str]:
        return self.columns.get(field) or [""] * len(self)

    def read(self, parse: Callable[..., Value], *fields: str) -> list[Value]:
        """`parse` takes one cell of each field."""
        if self.columns.keys().isdisjoint(fields):
            return [parse(*[""] * len(fields))] * len(self)
        values: list[Value] = []
        try:
            values.extend(map(parse, *map(self.cells, fields)))
        except BadCell as fault:
            position = len(values)
            blamed = (each for each in fields if self.cells(each)[position].strip() == fault.cell)
            field = next((each for each in blamed if each in self.columns), fields[0])
            raise Row(self, position).refusal_of(field, fault) from None
        return values

    def texts(self, field: str) -> list[str]:
        return cells.texts_at_once(self.columns.get(field, ())) or self.read(cells.text, field)

    def identifiers(self, field: str) -> list[str]:
        return cells.identifiers_at_once(self.columns.get(field, ())) or self.read(cells.identifier, field)

    def required_identifiers(self, field: str) -> list[str]:
        codes = self.identifiers(field)
        return codes if all(codes) else self.read(cells.required_identifier, field)

    def rows(self, start: int, stop: int) -> Iterator["Row"]:
        return (Row(self, position) for position in range(start, stop))


@dataclass(slots=True)
class Row:
    batch: Batch
    position: int

    @property
    def number(self) -> int:
        return self.batch.numbers[self.position]

    def read(self, parse: Callable[[str], Value], field: str) -> Value:
        column = self.batch.columns.get(field)
        try:
            return parse(column[self.position] if column else "")
        except BadCell as fault:
            raise self.refusal_of(field, fault) from None

    def text(self, field: str) -> str:
        return self.read(cells.text, field)

    def file_of(self, field: str) -> str:
        return self._place(field).rpartition(", row ")[0]

    def refusal(self, field: str, fault: str, *questions: ImportQuestion) -> UnreadableFile:
        names = self.batch.places.columns
        column = f", column '{names[field]}'" if field in names else ""
        return UnreadableFile(f"{self._place(field)}{column}: {fault}", questions)

    def refusal_of(self, field: str, fault: BadCell) -> UnreadableFile:
        refusal = self.refusal(field, str(fault))
        if isinstance(fault, Undecided) and fault.topic:
            return OpenCell(str(refusal), self.file_of(field), field, fault.topic, fault)
        return refusal

    def _place(self, field: str) -> str:
        file, _, origins = self.batch.places
        return self.batch.cells(origins.get(field, ""))[self.position] or f"{file}, row {self.number}"
