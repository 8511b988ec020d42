"""A file's bytes and text, also from inside an archive."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import ImportQuestion
from tango_core.domain.text import one_line
from tango_core.sources.files import limits
from tango_core.sources.files.options import check_encoding
from tango_core.sources.files.questions.encodings import SEARCHED_BYTES, encoding_question

_DAMAGE = (
    EOFError,
    zlib.error,
    lzma.LZMAError,
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    NotImplementedError,
    RuntimeError,
    ValueError,
)
_ENCRYPTED = 0x1
# The bytes of an empty row, in CSV or JSON Lines, with those of UTF-16 and of the no-break space.
_EMPTY = b' \t\r\n,;|"{}\0\xc2\xa0'


@dataclass(frozen=True)
class File:
    name: str
    modified_at: datetime
    open_bytes: Callable[[], AbstractContextManager[Any]]
    # Only for one that is not packed.
    path: Path | None = None
    # Of its archive's bytes. An archive's files share one allowance of empty rows.
    share: float = 1
    # The start of its name, where that tells it from a namesake.
    folder: str = ""

    @property
    def suffix(self) -> str:
        return self._unpacked_name.suffix.lower()

    @property
    def stem(self) -> str:
        return self._unpacked_name.stem

    @property
    def _unpacked_name(self) -> PurePosixPath:
        name = PurePosixPath(self.name or "file")
        return name.with_suffix("") if name.suffix.lower() == ".gz" else name

    def read_whole(self) -> bytes:
        with explained(self.name), self.open_bytes() as stream:
            content: bytes = stream.read(limits.MAX_WHOLE_BYTES + 1)
        if len(content) > limits.MAX_WHOLE_BYTES:
            raise UnreadableFile(
                f"{self.name} is over {limits.MAX_WHOLE_BYTES // 10**6} MB. Export it as CSV."
            )
        return content

    @contextmanager
    def open_text(self, encoding: str) -> Iterator[io.TextIOWrapper]:
        check_encoding(encoding)
        with self.reading(encoding), self.open_bytes() as stream:
            text = io.TextIOWrapper(_Limited(stream, self.name, self.share), encoding, newline="")
            yield text

    @contextmanager
    def reading(self, encoding: str) -> Iterator[None]:
        with explained(self.name):
            try:
                yield
            except UnicodeError:
                raise UnreadableFile(
                    f"{self.name} is not {encoding.removesuffix('-sig').upper()} text. Save it as CSV UTF-8, "
                    f"or name its encoding, such as {option('encoding', 'cp1252')} or "
                    f"{option('encoding', 'utf-16')}.",
                    [self.encoding_question()],
                ) from None

    def encoding_question(self) -> ImportQuestion:
        with explained(self.name), self.open_bytes() as stream:
            return encoding_question(self.name, stream.read(SEARCHED_BYTES))


def file_at(path: Path, folder: str = "") -> File:
    name = folder + one_line(path.name)
    if not path.exists():
        raise UnreadableFile(f"There is no file {path}. Check the name and the folder.")
    if not path.is_file():
        raise UnreadableFile(f"{path} is not an ordinary file. Save its content to one first.")
    if path.stat().st_size > limits.MAX_BYTES:
        raise _too_large(name)
    modified_at = datetime.fromtimestamp(int(path.stat().st_mtime))
    if path.suffix.lower() == ".gz":
        return File(name, modified_at, partial(gzip.open, path, "rb"), folder=folder)
    return File(name, modified_at, partial(open, path, "rb"), path, folder=folder)


def zip_members(path: Path, archive_file: File) -> list[File]:
    name = archive_file.name
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not is_clutter(member.filename)]
    unpacked = sum(member.file_size for member in members)
    if unpacked > limits.MAX_BYTES:
        raise _too_large(name)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise UnreadableFile(f"{name} has a password. Unpack it first.")
    seen = Counter[str]()

    def named(member: str) -> str:
        # An archive that was added to may hold a name twice.
        seen[member] += 1
        return f"{name}/{member}" if seen[member] == 1 else f"{name} ({seen[member]})/{member}"

    return [
        File(
            named(one_line(member.filename)),
            _packed_at(member, archive_file.modified_at),
            partial(_open_member, path, member),
            share=(member.file_size + 1) / (unpacked + 1),
            folder=archive_file.folder,
        )
        for member in members
    ]


def is_clutter(name: str) -> bool:
    """Folders, hidden files, and the lock files of spreadsheets."""
    path = PurePosixPath(name)
    return name.endswith("/") or path.name.startswith((".", "~$")) or "__MACOSX" in path.parts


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
        yield gzip.GzipFile(fileobj=stream) if member.filename.lower().endswith(".gz") else stream


@contextmanager
def explained(name: str) -> Iterator[None]:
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


def mostly_empty(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} is nearly all empty rows or cells. Delete those, or export it again.")


def _too_large(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} holds over {limits.MAX_BYTES / 10**9:g} GB. Export it in parts.")


class _Limited(io.BufferedReader):
    """Stops a small archive from unpacking without end or to nothing, and a line from filling the memory."""

    def __init__(self, stream: Any, name: str, share: float) -> None:
        super().__init__(stream)
        self._name, self._share = name, share
        self._in_all = self._in_line = self._lines = self._filled = 0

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
        self._check_for_data(chunk)
        return chunk

    def _check_for_data(self, chunk: bytes) -> None:
        self._filled += len(chunk.translate(None, _EMPTY))
        self._lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
        if self._lines > self._filled + self._share * limits.SPARE_LINES or limits.is_mostly_empty(
            self._in_all, self._filled, self._share * limits.SPARE_BYTES
        ):
            raise mostly_empty(self._name)
