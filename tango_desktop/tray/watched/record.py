"""What has become of the watched folder's files. Kept on disk, so that a restart repeats nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from pydantic import Field

from tango_core.domain.import_questions import Answer, ImportQuestion
from tango_core.domain.replies import Model
from tango_core.shops import locations
from tango_desktop.tray.message import Message
from tango_desktop.tray.watched.files import Files, Version

_FILE = "watched-folder.json"


class Watch(Model):
    folder: Path
    shop: str


class Question(Model):
    """How to read one file, or tables that are only read together, or else whether to import it."""

    files: dict[str, Version]
    fingerprints: list[str]
    names: str
    doubt: str = ""
    approved: bool = False
    # What its import has asked and been told.
    open: list[ImportQuestion] = Field(default_factory=list)
    answers: list[Answer] = Field(default_factory=list)

    @property
    def is_asked(self) -> bool:
        return bool(self.open or (self.doubt and not self.approved))

    def among(self, present: Files) -> Files:
        """Its files, unless one has changed or gone."""
        own = {path: version for path, version in present.items() if self.files.get(_key(path)) == version}
        return own if len(own) == len(self.files) else {}


class Record(Model):
    watch: Watch | None = None
    shop_is_new: bool = Field(False, description="It has never existed, so an import may make it.")
    # Files that have gone stay listed: a disk that is not mounted can look like an empty folder.
    handled: dict[str, Version] = Field(default_factory=dict)
    questions: list[Question] = Field(default_factory=list)
    declined: dict[str, set[str]] = Field(default_factory=dict, description="Fingerprints by shop.")
    problem: Message | None = None
    latest: Message | None = None
    untold: list[Message] = Field(default_factory=list)

    def unhandled(self, files: Files) -> Files:
        return {path: version for path, version in files.items() if self.handled.get(_key(path)) != version}

    def question_about(self, files: Files) -> Question | None:
        return next((each for each in self.questions if each.files == by_key(files)), None)

    def mark_handled(self, files: Files) -> None:
        self.handled |= by_key(files)

    def withdraw(self, questions: list[Question]) -> None:
        """Their files will be judged afresh."""
        keys = {key for question in questions for key in question.files}
        self.handled = {key: version for key, version in self.handled.items() if key not in keys}
        self.questions = [each for each in self.questions if each not in questions]

    def drop_questions(self, files: Files) -> None:
        keys = by_key(files).keys()
        self.questions = [each for each in self.questions if keys.isdisjoint(each.files)]


def record_file() -> Path:
    return locations.data_dir() / _FILE


def read_record() -> Record:
    with locations.folder_faults():
        try:
            return Record.model_validate_json(record_file().read_bytes())
        except (FileNotFoundError, ValueError):
            return Record()


@contextmanager
def changing_record() -> Iterator[Record]:
    """Locked, because `tango tray --watch` writes it while the tray runs."""
    with locations.locked(_FILE):
        record = read_record()
        yield record
        locations.write_whole(record_file(), record.model_dump_json().encode())


def take_untold() -> list[Message]:
    with changing_record() as record:
        messages, record.untold = record.untold, []
    return messages


def by_key(files: Files) -> dict[str, Version]:
    return {_key(path): version for path, version in files.items()}


def _key(path: Path) -> str:
    """JSON cannot hold a name that is not UTF-8."""
    return quote(os.fsencode(path.name))
