"""Imports the files that were picked. Those with a question wait in the menu until the tray quits."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tango_core import TangoError
from tango_core.domain.import_questions import Answer, ImportQuestion
from tango_core.domain.text import one_line, some_of
from tango_desktop.errands import Errand
from tango_desktop.tray import actions
from tango_desktop.tray.import_questions import announcement, kept, question_item
from tango_desktop.tray.items import Item
from tango_desktop.tray.message import Message


@dataclass(eq=False)
class _Import:
    paths: list[Path]
    # The rest of the first start.
    then: Callable[[], None] | None
    answers: list[Answer] = field(default_factory=list)
    questions: list[ImportQuestion] = field(default_factory=list)

    @property
    def names(self) -> str:
        return some_of((one_line(path.name) for path in self.paths), shown=3)


class PickedFiles:
    def __init__(
        self,
        importing: Callable[[], AbstractContextManager[object]],
        tell: Callable[[Message], None],
        notify: Callable[[Message], None],
    ) -> None:
        self._importing, self._tell, self._notify = importing, tell, notify
        self._waiting: list[_Import] = []

    def take(self, paths: list[Path], then: Callable[[], None] | None = None) -> None:
        """`then` follows however it ends, unless the dashboard takes over."""
        self._attempt(_Import(paths, then))

    def items(self) -> list[Item]:
        return [
            question_item(
                work.names,
                questions,
                partial(self._answer, work, questions[0]),
                partial(self._hand_over, work),
                partial(self._end, work),
            )
            for work in self._waiting[:]
            if (questions := work.questions[:])
        ]

    def _attempt(self, work: _Import) -> None:
        try:
            with self._importing():
                summary = actions.import_files(work.paths, None, work.answers)
        except TangoError as refusal:
            if refusal.questions:
                self._ask(work, kept(refusal.questions))
                return
            self._tell(Message("Nothing was imported", actions.import_refusal(refusal)))
        else:
            self._tell(Message(f"Imported into {summary.shop}", actions.import_account(summary)))
        self._end(work)

    def _ask(self, work: _Import, questions: list[ImportQuestion]) -> None:
        work.questions = questions
        if work not in self._waiting:
            self._waiting.append(work)
        if not questions[0].choices:
            self._hand_over(work)
        elif work.answers:
            self._notify(announcement(work.names, questions[0]))
        else:
            self._tell(announcement(work.names, questions[0], with_rows=True))

    def _answer(self, work: _Import, question: ImportQuestion, answer: Answer) -> None:
        # The menu may be a moment behind.
        if work in self._waiting and work.questions[:1] == [question]:
            work.answers.append(answer)
            if rest := work.questions[1:]:
                self._ask(work, rest)
            else:
                work.questions = []
                self._attempt(work)

    def _hand_over(self, work: _Import) -> None:
        actions.open_dashboard(Errand(tuple(work.paths), None, tuple(work.answers), work.then is not None))
        work.then = None
        self._end(work)

    def _end(self, work: _Import) -> None:
        if work in self._waiting:
            self._waiting.remove(work)
        then, work.then = work.then, None
        if then:
            then()
