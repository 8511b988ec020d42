"""The merchant's answers about a file that does not plainly continue the shop, or that raised a question."""

from collections.abc import Sequence

from tango_core.domain.import_questions import Answer
from tango_desktop.errands import Errand
from tango_desktop.tray import actions
from tango_desktop.tray.import_questions import announcement
from tango_desktop.tray.watched.files import files_in
from tango_desktop.tray.watched.record import Question, Watch, changing_record


def approve(question: Question) -> None:
    """The watcher imports it on its next look, so that it too waits for a busy shop."""
    with changing_record() as record:
        for each in record.questions:
            each.approved |= each.files == question.files


def answer(question: Question, given: Answer) -> None:
    """That is no yes: once it can be read, a file is judged like any other."""
    with changing_record() as record:
        for each in record.questions:
            if each == question:
                each.answers, each.open = [*each.answers, given], each.open[1:]
                record.untold += [announcement(each.names, following) for following in each.open[:1]]


def hand_over(question: Question, watch: Watch) -> None:
    """The dashboard asks from here on, and makes the import."""
    if files := question.among(files_in(watch.folder)):
        actions.open_dashboard(Errand(tuple(files), watch.shop, tuple(question.answers)))
        with changing_record() as record:
            record.drop_questions(files)


def decline(questions: Sequence[Question]) -> None:
    with changing_record() as record:
        for each in record.questions[:]:
            if record.watch and any(each.files == question.files for question in questions):
                record.questions.remove(each)
                record.declined.setdefault(record.watch.shop, set()).update(each.fingerprints)
