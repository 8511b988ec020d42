"""A registered file, held in memory until it changes."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from datetime import datetime
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.domain.advice import Reader, read_by, to_callers
from tango_core.domain.emails import has_address
from tango_core.domain.errors import BadRequest, UnreadableFile
from tango_core.domain.text import clip, fold, one_line
from tango_core.sources.files.cells import BadCell, text
from tango_core.sources.files.limits import MAX_NAME_CHARACTERS
from tango_core.workspace.config import BadConfig
from tango_core.workspace.filters.files.cells import Batches, read_cells
from tango_core.workspace.filters.files.registration import DELIMITED, Registration, registration_in
from tango_core.workspace.filters.files.totals import totals_rows
from tango_core.workspace.filters.files.types import Typing
from tango_core.workspace.filters.table import Column, FilterTable, Use, text_column

MAX_FILE_BYTES = 200 * 10**6
MAX_CELLS = 10_000_000
MAX_FIELDS = 200
_USUAL_COLUMNS = 12


class FileTable(FilterTable):
    def __init__(self, name: str, file: Path, registration: Registration, saved: datetime) -> None:
        super().__init__()
        self.name, self._file, self._saved = name, file, saved
        self._skipped: Counter[str] = Counter()
        texts = _texts(*read_cells(registration, self._skipped), {"--", *map(fold, registration.blanks)})
        self._doubtful = False
        if is_delimited := Path(registration.path).suffix.lower() in DELIMITED:
            totals, self._doubtful = totals_rows(texts, registration.decimal)
            self._skipped += Counter({"totals row": len(totals)})
            texts = {field: _without(column, totals) for field, column in texts.items()}
        self.fields = dict.fromkeys(texts, "text")
        self._keys = np.arange(len(next(iter(texts.values())).values))
        typing = Typing(
            texts, registration.decimal or (None if is_delimited else "point"), registration.date_order
        )
        for given, kind in registration.types.items():
            try:
                self._columns[self.field(given)] = typing.typed(self.field(given), kind)
            except (BadCell, BadRequest) as fault:
                raise BadConfig(file, f"types.{given}", str(fault)) from None
        self._columns = {field: self._columns.get(field) or typing.guessed(field) for field in texts}
        self._faults = typing.faults
        self.fields = {field: column.type for field, column in self._columns.items()}
        self.usual_columns = list(self.fields)[:_USUAL_COLUMNS]

    @property
    def keys(self) -> Numbers:
        return self._keys

    def _load(self, field: str) -> Column:
        return self._columns[field]

    def about(self, field: str) -> str:
        fault = self._faults.get(field)
        advice = (
            f" Options, such as `blanks` for words that mean nothing, go in tables/{self._file.stem}.json."
        )
        return f" `{field}` was read as text, because {fault}{advice}" if fault else ""

    def notes(self, use: Use) -> Iterator[str]:
        yield f"From a file saved on {self._saved:%Y-%m-%d}." + to_callers(
            " `currency` and `asOf` are the shop's."
        )
        if skipped := [
            f"{why} ({number:,})" for why, number in (+self._skipped).items() if why != "empty row"
        ]:
            yield f"Left out: {', '.join(skipped)}."
        if self._doubtful:
            yield "The last row looks like a total but does not add up the others, so it counts as data."
        yield from [self.about(field).strip() for field in self._faults if field in use.fields][:3]


class _Registrant(Reader):
    """Gives a file's options as the keys of its registration."""

    def option(self, name: str, *values: str) -> str:
        return f'`"{name}": "{values[0]}"`' if values else f"`{name}`"


@read_by(_Registrant())
def file_table(name: str, file: Path) -> FileTable:
    registration = registration_in(file)
    try:
        state = Path(registration.path).stat()
        if state.st_size > MAX_FILE_BYTES:
            raise UnreadableFile(f"It is over {MAX_FILE_BYTES // 10**6} MB.")
        if not Path(registration.path).is_file():
            raise UnreadableFile("It is not an ordinary file.")
        return _kept(name, file, registration.model_dump_json(), state.st_mtime, state.st_size, state.st_ino)
    except OSError as error:
        raise BadConfig(file, "path", f"that file cannot be read ({error.strerror})") from None
    except (UnreadableFile, BadRequest) as error:
        raise BadConfig(file, "", str(error)) from None


@lru_cache(maxsize=4)
def _kept(name: str, file: Path, registration: str, modified: float, *_identity: int) -> FileTable:
    return FileTable(
        name, file, Registration.model_validate_json(registration), datetime.fromtimestamp(modified)
    )


def _texts(header: list[str], batches: Batches, blanks: Set[str]) -> dict[str, Column]:
    if len(header) > MAX_FIELDS:
        raise UnreadableFile(f"It has over {MAX_FIELDS} columns.")
    codes: list[defaultdict[str | None, int]] = [defaultdict(count().__next__) for _ in header]
    parts, cells = [[np.zeros(0, np.int32)] for _ in header], 0
    for rows in batches:
        if (cells := cells + len(rows) * len(header)) > MAX_CELLS:
            raise UnreadableFile(f"It has over {MAX_CELLS:,} cells.")
        for known, part, column in zip(codes, parts, zip(*rows, strict=True), strict=False):
            part.append(np.fromiter(map(known.__getitem__, column), np.int32, len(rows)))
    columns: dict[str, Column] = {}
    for position, (title, known, part) in enumerate(zip(header, codes, parts, strict=True), 1):
        labels = ["" if fold(label) in blanks else label for label in map(_label, known)]
        if title or any(labels):
            name = _field_name(title) or f"column_{position}"
            while name in columns:
                name = f"{name}_{position}"
            columns[name] = Column("text", np.concatenate(part), labels)
    return columns


def _field_name(title: str) -> str:
    # In a list of emails with no header row, the first would become a name that no mask recognises.
    if has_address(title):
        return ""
    spelling = clip(title, 40).casefold().replace("%", " percent")
    # Letters, the marks on them, and numbers.
    return "_".join(
        "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in spelling).split()
    )


def _label(cell: str | None) -> str:
    return one_line(cell) if cell and len(cell) > MAX_NAME_CHARACTERS else text(cell or "")


def _without(column: Column, rows: list[int]) -> Column:
    """Their labels go too, or "Total" would keep a column of dates from being one."""
    if not rows:
        return column
    return text_column(map(column.labels.__getitem__, np.delete(column.values, rows).tolist()))
