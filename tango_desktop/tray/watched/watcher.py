"""Looks into the watched folder and imports what is ready."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import tango_core
from tango_core import ShopBusy, TangoError
from tango_core.shops import registry
from tango_desktop.tray import actions
from tango_desktop.tray.failures import explain
from tango_desktop.tray.glance import ACTOR
from tango_desktop.tray.message import Message
from tango_desktop.tray.watched.choice import begin, chosen_watch
from tango_desktop.tray.watched.files import Arrivals, Files, files_in
from tango_desktop.tray.watched.record import Record, Watch, changing_record, read_record, record_file
from tango_desktop.tray.watched.results import Result, report
from tango_desktop.watching import Watched, file_stamp


@dataclass(frozen=True)
class Batch:
    watch: Watch
    files: Files


class _NotNow(Exception):
    """No fault of the files, so they wait."""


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
        problem = None if _can_import(record, watch) else _shop_is_gone(watch)
        _note(record, watch, problem)
        ready = self._arrivals.ready({} if problem else record.unhandled(present), self._clock())
        return Batch(watch, ready) if ready else None

    def take_in(self, batch: Batch) -> None:
        results: list[Result] = []
        try:
            results.extend(_attempts(batch))
        except _NotNow:
            self._arrivals = Arrivals()
        if not results:
            return
        message = report(results, batch.watch.shop)
        with changing_record() as record:
            record.untold.append(message)
            if record.watch == batch.watch:
                record.latest = message
                for result in results:
                    record.mark_handled(result.files)
                    record.shop_is_new &= result.summary is None


def _attempts(batch: Batch) -> Iterator[Result]:
    """Together, because split tables need each other; then alone, so that a bad file blocks no other."""
    together = _attempt(batch.watch, batch.files)
    if together.summary or len(batch.files) == 1:
        yield together
    else:
        yield from (_attempt(batch.watch, {path: version}) for path, version in batch.files.items())


def _attempt(watch: Watch, files: Files) -> Result:
    # An earlier attempt may have taken minutes, and `import_files` would make a shop that has gone.
    if chosen_watch() != watch or not _can_import(read_record(), watch):
        raise _NotNow
    try:
        return Result(files, tango_core.import_files(files, shop=watch.shop, actor=ACTOR))
    except ShopBusy:
        raise _NotNow from None
    except TangoError as error:
        return Result(files, reason=actions.import_refusal(error))
    except Exception as error:
        return Result(files, reason=explain(error).text)


def _can_import(record: Record, watch: Watch) -> bool:
    return record.shop_is_new or registry.find(watch.shop) is not None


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
