"""Takes in the files that plainly continue the shop or were approved, and makes questions of the rest."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tango_core import ShopBusy, TangoError
from tango_core.domain.import_questions import Answer, ImportQuestion
from tango_core.domain.text import one_line
from tango_core.shops import registry
from tango_core.shops.arrivals import doubt_about, exports_among
from tango_desktop.tray import actions
from tango_desktop.tray.failures import explain
from tango_desktop.tray.import_questions import kept
from tango_desktop.tray.watched.choice import chosen_watch
from tango_desktop.tray.watched.files import Files, files_in, fingerprint
from tango_desktop.tray.watched.record import Question, Record, Watch, by_key, read_record
from tango_desktop.tray.watched.results import Result, names_of


class NotNow(Exception):
    """No fault of the files, so they wait."""


def can_import(record: Record, watch: Watch) -> bool:
    return record.shop_is_new or registry.find(watch.shop) is not None


def _answers(files: Files) -> list[Answer]:
    earlier = read_record().question_about(files)
    return earlier.answers if earlier else []


def _question(files: Files, doubt: str = "", asked: Sequence[ImportQuestion] = ()) -> Question:
    """It keeps what the merchant has said so far."""
    earlier = read_record().question_about(files)
    return Question(
        files=by_key(files),
        fingerprints=list(map(fingerprint, files)),
        names=names_of(files),
        doubt=doubt,
        approved=bool(earlier and earlier.approved),
        open=kept(asked),
        answers=earlier.answers if earlier else [],
    )


class Intake:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch

    def results(self, exports: list[Files], approved: list[Files], waiting: list[Files]) -> Iterator[Result]:
        """An import may show that a doubted file continues the shop, so those are judged again after each."""
        plain, doubted = approved, list[Result]()
        while plain or exports:
            for files in exports:
                result = self._guarded(files, partial(self._judge, files))
                if result and result.question:
                    doubted += [] if files in waiting else [result]
                    continue
                waiting = [each for each in waiting if each != files]
                if result:
                    yield result
                else:
                    plain = [*plain, files]
            has_grown = False
            for result in self._import(plain):
                has_grown |= result.summary is not None
                yield result
            if not has_grown:
                break
            plain, exports, doubted = [], [*waiting, *(result.files for result in doubted)], []
        yield from doubted

    def exports(self, arrived: Files) -> list[Files]:
        try:
            groups = exports_among(list(arrived), self._watch.shop)
        except Exception:
            # Judging each alone meets the fault again, and tells it.
            groups = [[path] for path in arrived]
        return [{path: arrived[path] for path in group} for group in groups]

    def _judge(self, files: Files) -> Result | None:
        """None for files that may go in."""
        if read_record().declined.get(self._watch.shop, set()).issuperset(map(fingerprint, files)):
            return Result(files)
        if (doubt := doubt_about(list(files), self._watch.shop, _answers(files))) is None:
            return None
        return Result(files, question=_question(files, doubt=one_line(doubt)))

    def _import(self, exports: list[Files]) -> Iterator[Result]:
        """Together, as the parts of one export; then each alone, so that a bad one blocks no other."""
        # An answer may be about the whole import, such as its currency.
        if len(exports) > 1 and not any(map(_answers, exports)):
            together = self._attempt({path: version for files in exports for path, version in files.items()})
            if together.summary:
                yield together
                return
        yield from map(self._attempt, exports)

    def _attempt(self, files: Files) -> Result:
        def imported() -> Result:
            oldest_first = sorted(files, key=lambda path: (files[path][1], path))
            return Result(files, actions.import_files(oldest_first, self._watch.shop, _answers(files)))

        result = self._guarded(files, imported)
        assert result
        return result

    def _guarded(self, files: Files, work: Callable[[], Result | None]) -> Result | None:
        # Earlier work may have taken minutes. `import_files` would make a shop that has gone, and a file
        # that has changed is not the one that was judged.
        if (
            chosen_watch() != self._watch
            or not can_import(read_record(), self._watch)
            or self._changed(files)
        ):
            raise NotNow
        try:
            return work()
        except ShopBusy:
            raise NotNow from None
        except TangoError as error:
            if error.questions:
                return Result(files, question=_question(files, asked=error.questions))
            return Result(files, reason=actions.import_refusal(error))
        except OSError as error:
            return Result(files, reason=f"It cannot be read ({error.strerror}).")
        except Exception as error:
            return Result(files, reason=explain(error).text)

    def _changed(self, files: Files) -> bool:
        try:
            return not files.items() <= files_in(self._watch.folder).items()
        except OSError:
            return True
