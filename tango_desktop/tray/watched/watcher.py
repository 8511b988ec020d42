"""Looks into the watched folder and imports what is ready."""

from collections.abc import Callable
from dataclasses import dataclass

from tango_core.shops import registry
from tango_desktop.file_changes import Watched, file_stamp
from tango_desktop.tray.message import Message
from tango_desktop.tray.watched.choice import begin, chosen_watch
from tango_desktop.tray.watched.files import Arrivals, Files, files_in
from tango_desktop.tray.watched.intake import Intake, NotNow, can_import
from tango_desktop.tray.watched.record import Record, Watch, changing_record, read_record, record_file
from tango_desktop.tray.watched.results import Result, report


@dataclass(frozen=True)
class Batch:
    watch: Watch
    arrived: Files
    # The files that were told how to be read, those that got a yes, and those with an open question.
    readable: list[Files]
    approved: list[Files]
    waiting: list[Files]


class FolderWatcher:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._arrivals = Arrivals()
        self._record = Watched(read_record, lambda: file_stamp(record_file()))

    def look(self) -> Batch | None:
        if (watch := chosen_watch()) is None:
            return None
        # The record first: a watch that begins after the folder is listed must not be judged by that list.
        record = self._record.current()
        try:
            present = files_in(watch.folder)
        except OSError as error:
            self._arrivals = Arrivals()
            _note(record, watch, _folder_is_gone(watch, error))
            return None
        if record.watch != watch:
            _begin_again(watch, present)
            return None
        problem = None if can_import(record, watch) else _shop_is_gone(watch)
        _note(record, watch, problem)
        if not all(question.among(present) for question in record.questions):
            _withdraw_questions(watch, present)
            return None
        ready = self._arrivals.ready({} if problem else record.unhandled(present), self._clock())
        answered = [each for each in record.questions if not (each.is_asked or problem)]
        approved = [each.among(present) for each in answered if each.approved]
        readable = [each.among(present) for each in answered if not each.approved]
        waiting = [each.among(present) for each in record.questions if each.is_asked]
        return Batch(watch, ready, readable, approved, waiting) if ready or readable or approved else None

    def take_in(self, batch: Batch) -> None:
        results: list[Result] = []
        try:
            intake = Intake(batch.watch)
            exports = [*batch.readable, *intake.exports(batch.arrived)]
            results.extend(intake.results(exports, batch.approved, batch.waiting))
        except NotNow:
            self._arrivals = Arrivals()
        if not results:
            return
        news = [result for result in results if result.summary or result.reason or result.question]
        message = report(news, batch.watch.shop) if news else None
        with changing_record() as record:
            record.untold += [message] if message else []
            if record.watch == batch.watch:
                record.latest = message or record.latest
                for result in results:
                    record.mark_handled(result.files)
                    record.drop_questions(result.files)
                    record.questions += [result.question] if result.question else []
                    record.shop_is_new &= result.summary is None


def _withdraw_questions(watch: Watch, present: Files) -> None:
    """An answer is about the file as it was. One that has changed, or comes back, is judged afresh."""
    with changing_record() as record:
        if record.watch == watch:
            record.withdraw([each for each in record.questions if not each.among(present)])


def _note(seen: Record, watch: Watch, problem: Message | None) -> None:
    """Writes only what has changed, so that a problem is told once."""
    shop_was_made = seen.shop_is_new and registry.find(watch.shop) is not None
    if problem == seen.problem and not shop_was_made:
        return
    with changing_record() as record:
        if chosen_watch() == watch:
            if problem and problem != record.problem:
                record.untold.append(problem)
            record.problem = problem
            record.shop_is_new &= not shop_was_made


def _begin_again(watch: Watch, present: Files) -> None:
    """Without a record, old files cannot be told from new ones."""
    with changing_record() as record:
        if record.watch != watch == chosen_watch():
            begin(record, watch, present)


def _folder_is_gone(watch: Watch, error: OSError) -> Message:
    return Message(
        "The watched folder cannot be read",
        f"{watch.folder}: {error.strerror}. Watching resumes when it is back.",
    )


def _shop_is_gone(watch: Watch) -> Message:
    return Message(
        "The watched folder's shop is gone",
        f"'{watch.shop}' has been removed or renamed, so nothing in {watch.folder} is imported. "
        "Bring it back, or switch to the right shop and choose the folder again.",
    )
