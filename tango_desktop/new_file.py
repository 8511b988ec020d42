"""A file that the merchant asked for, such as a table or a purchase order."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tango_core import BadRequest
from tango_core.domain.spreadsheets import CSV_ENCODING


@contextmanager
def new_file(path: Path, is_csv: bool = False) -> Iterator[TextIO]:
    """Never replaces a file, and leaves none half written."""
    encoding = CSV_ENCODING if is_csv or path.suffix.lower() == ".csv" else "utf-8"
    try:
        file = path.open("x", encoding=encoding, newline="")
        try:
            with file:
                yield file
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise BadRequest(f"Cannot write {path}: {error.strerror}. Choose another name or folder.") from None
