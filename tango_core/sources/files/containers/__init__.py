"""Finds the tables behind paths: a file, a workbook, a database, an archive or a folder of them."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.text import one_line, some_of
from tango_core.sources.files import limits
from tango_core.sources.files.containers import databases, json_text, workbooks
from tango_core.sources.files.containers.delimited import TextSheet
from tango_core.sources.files.containers.files import File, explained, file_at, is_clutter, zip_members
from tango_core.sources.files.containers.namesakes import telling_folders
from tango_core.sources.files.containers.sheet import Sheet

# By the name of a file.
EncodingOf = Callable[[str], str]

_TEXT = (".csv", ".tsv")
_READERS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), workbooks.sheets_in),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), json_text.sheets_in),
    **dict.fromkeys((".db", ".sqlite", ".sqlite3"), databases.sheets_in),
}
SUFFIXES = (*_TEXT, ".txt", ".gz", ".zip", *_READERS)
_NOT_READ = {
    **dict.fromkeys(
        (".numbers", ".parquet", ".pdf"), "is of a kind that Tango does not read. Export it as CSV"
    ),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz"), "is an archive. Unpack it first"),
}


def sheets_at(
    given: Iterable[str | PathLike[str]], encoding_of: EncodingOf, notes: list[str], is_database: bool = False
) -> list[Sheet]:
    """`notes` gets the names of files that were passed over."""
    paths = list(map(Path, given))
    folders = telling_folders(file for path in paths for file in _files_at(path))
    return [sheet for path in paths for sheet in _at(path, folders, encoding_of, notes, is_database)]


def _files_at(path: Path) -> list[Path]:
    """Not those in subfolders, which often hold older copies."""
    with explained(_name(path)):
        if not path.is_dir():
            return [path]
        return sorted(each for each in path.iterdir() if each.is_file() and not is_clutter(each.name))


def _name(path: Path) -> str:
    return one_line(path.name or str(path))


def _at(
    path: Path,
    folders: Mapping[Path, str],
    encoding_of: EncodingOf,
    notes: list[str],
    is_database: bool = False,
) -> list[Sheet]:
    name = folders.get(path, "") + _name(path)
    with explained(name):
        if path.is_dir():
            return _in_folder(path, folders, encoding_of, notes)
        file = file_at(path, folders.get(path, ""))
        if is_database:
            return databases.sheets_in(file, encoding_of(file.name))
        if file.suffix == ".zip":
            return _in_each(zip_members(path, file), name, encoding_of, notes)
        return _in_file(file, encoding_of)


def _in_file(file: File, encoding_of: EncodingOf) -> list[Sheet]:
    if advice := _NOT_READ.get(file.suffix):
        raise UnreadableFile(f"{file.name} {advice}.")
    encoding = encoding_of(file.name)
    read = _READERS.get(file.suffix)
    sheets: list[Sheet] = read(file, encoding) if read else [TextSheet(file, encoding)]
    for sheet in sheets:
        sheet.folder = file.folder
    return sheets


def _in_folder(
    path: Path, folders: Mapping[Path, str], encoding_of: EncodingOf, notes: list[str]
) -> list[Sheet]:
    name, paths = _name(path), _files_at(path)
    archives = [each for each in paths if each.suffix.lower() == ".zip"]
    sheets = [
        sheet for each in archives[: limits.MAX_FILES] for sheet in _at(each, folders, encoding_of, notes)
    ]
    files = [file_at(each, folders.get(each, "")) for each in paths if each not in archives]
    return sheets + (_in_each(files, name, encoding_of, notes) if files or not sheets else [])


def _in_each(files: list[File], name: str, encoding_of: EncodingOf, notes: list[str]) -> list[Sheet]:
    if len(files) > limits.MAX_FILES:
        raise UnreadableFile(f"{name} holds over {limits.MAX_FILES:,} files. Import it in parts.")
    # Beside tables, a .txt is a read-me, and a .json is some program's settings.
    tables = [file for file in files if file.suffix in {*_TEXT, *_READERS} - {".json"}] or [
        file for file in files if file.suffix in (".txt", ".json")
    ]
    if not tables:
        raise UnreadableFile(f"{name} holds no .csv file, workbook or other table. Name the files to import.")
    if others := [file.name.rpartition("/")[2] for file in files if file not in tables]:
        notes.append(f"Left unread in {name}, as not tables: {some_of(others)}.")
    sheets = [sheet for file in tables for sheet in _in_file(file, encoding_of)]
    for sheet in sheets:
        sheet.is_one_of_many |= len(sheets) > 1
    return sheets
