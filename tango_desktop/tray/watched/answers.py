"""The merchant's answer about a file that does not plainly continue the shop."""

from collections.abc import Sequence

from tango_desktop.tray.watched.record import Question, changing_record


def approve(question: Question) -> None:
    """The watcher imports it on its next look, so that it too waits for a busy shop."""
    with changing_record() as record:
        for each in record.questions:
            each.approved |= each.files == question.files


def decline(questions: Sequence[Question]) -> None:
    with changing_record() as record:
        for each in record.questions[:]:
            if record.watch and any(each.files == question.files for question in questions):
                record.questions.remove(each)
                record.declined.setdefault(record.watch.shop, set()).update(each.fingerprints)
