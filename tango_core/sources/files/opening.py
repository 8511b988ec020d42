"""Finds the files behind a path, which may be packed, and opens them as text."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from tango_core.domain.errors import BadRequest, UnreadableFile
from tango_core.domain.text import one_line, some_of
from tango_core.sources.files import limits

_SAVE_AS_CSV = "is a workbook, which Tango does not read yet. Save the sheet as CSV UTF-8 and import that"
_EXPORT_AS_CSV = "is not a CSV file, and Tango does not read its kind yet. Export the table as CSV"
_NOT_READ = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), _SAVE_AS_CSV),
    **dict.fromkeys((".db", ".sqlite", ".sqlite3", ".json", ".jsonl", ".parquet", ".pdf"), _EXPORT_AS_CSV),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz"), "is an archive. Unpack it first"),
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError)
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class File:
    name: str
    modified_at: datetime
    open_bytes: Callable[[], AbstractContextManager[Any]]
    notes: tuple[str, ...] = ()

    @contextmanager
    def open_text(self, encoding: str) -> Iterator[io.TextIOWrapper]:
        with _explained(self.name), self.open_bytes() as stream:
            try:
                text = io.TextIOWrapper(_Limited(stream, self.name), encoding, newline="")
            except LookupError:
                raise BadRequest(
                    f"'{encoding}' is not a text encoding. Give `--encoding` one such as cp1252 or utf-16."
                ) from None
            try:
                yield text
            except UnicodeError:
                raise UnreadableFile(
                    f"{self.name} is not {encoding.removesuffix('-sig').upper()} text. Save it as CSV UTF-8, "
                    "or name its encoding, such as `--encoding cp1252` or `--encoding utf-16`."
                ) from None


def files_at(given: str | PathLike[str]) -> list[File]:
    path = Path(given)
    name = one_line(path.name or str(path))
    with _explained(name):
        if path.is_dir():
            raise UnreadableFile(f"{path} is a folder. Name the files in it.")
        if not path.exists():
            raise UnreadableFile(f"There is no file {path}. Check the name and the folder.")
        if not path.is_file():
            raise UnreadableFile(f"{path} is not an ordinary file. Save its content to one first.")
        if advice := _NOT_READ.get(Path(name.lower().removesuffix(".gz")).suffix):
            raise UnreadableFile(f"{name} {advice}.")
        if path.stat().st_size > limits.MAX_BYTES:
            raise _too_large(name)
        modified_at = datetime.fromtimestamp(int(path.stat().st_mtime))
        if path.suffix.lower() == ".zip":
            return _members(path, name, modified_at)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    return [File(name, modified_at, partial(opener, path, "rb"))]


def _members(path: Path, name: str, modified_at: datetime) -> list[File]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not _is_clutter(member)]
    if len(members) > limits.MAX_ZIP_MEMBERS:
        raise UnreadableFile(f"{name} holds over {limits.MAX_ZIP_MEMBERS:,} files. Import it in parts.")
    # Beside CSV files, a .txt is a read-me.
    tables = _ending_in(members, ".csv", ".tsv") or _ending_in(members, ".txt")
    if not tables:
        raise UnreadableFile(
            f"{name} holds no .csv, .tsv or .txt file. Unpack it and import the tables as CSV."
        )
    if sum(member.file_size for member in tables) > limits.MAX_BYTES:
        raise _too_large(name)
    if any(member.flag_bits & _ENCRYPTED for member in tables):
        raise UnreadableFile(f"{name} has a password. Unpack it first.")
    others = [one_line(member.filename) for member in members if member not in tables]
    notes = (f"Left unread in {name}, as not CSV: {some_of(others)}.",) if others else ()
    return [
        File(
            f"{name}/{one_line(member.filename)}",
            _packed_at(member, modified_at),
            partial(_open_member, path, member),
            notes if member is tables[0] else (),
        )
        for member in tables
    ]


def _is_clutter(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    return member.filename.endswith("/") or path.name.startswith(".") or "__MACOSX" in path.parts


def _ending_in(members: list[zipfile.ZipInfo], *suffixes: str) -> list[zipfile.ZipInfo]:
    return [member for member in members if member.filename.lower().endswith(suffixes)]


def _packed_at(member: zipfile.ZipInfo, archive_time: datetime) -> datetime:
    """Programs that record no time write 1980 or zeros."""
    try:
        written = datetime(*member.date_time)
    except ValueError:
        return archive_time
    return min(written, archive_time) if written.year > 1980 else archive_time


@contextmanager
def _open_member(path: Path, member: zipfile.ZipInfo) -> Iterator[Any]:
    with zipfile.ZipFile(path) as archive, archive.open(member) as stream:
        yield stream


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise UnreadableFile(
            f"{name} cannot be unpacked: it is cut short, damaged or not packed as its name says. "
            "Download it again, or unpack it yourself."
        ) from None
    except OSError as error:
        raise UnreadableFile(
            f"{name} cannot be read ({error.strerror or error}). Close it in other programs and check "
            "that you may read it."
        ) from None


def _too_large(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} holds over {limits.MAX_BYTES / 10**9:g} GB. Export it in parts.")


class _Limited(io.BufferedReader):
    """Stops a small archive from unpacking without end, and one endless line from filling the memory."""

    def __init__(self, stream: Any, name: str) -> None:
        super().__init__(stream)
        self._name = name
        self._in_all = self._in_line = 0

    def read1(self, size: int = -1, /) -> bytes:
        chunk = super().read1(size)
        self._in_all += len(chunk)
        self._in_line = 0 if b"\n" in chunk or b"\r" in chunk else self._in_line + len(chunk)
        if self._in_all > limits.MAX_BYTES:
            raise _too_large(self._name)
        if self._in_line > limits.MAX_LINE_BYTES:
            raise UnreadableFile(
                f"{self._name} has a line of over {limits.MAX_LINE_BYTES:,} bytes. Check that it is CSV."
            )
        return chunk
