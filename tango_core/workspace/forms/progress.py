"""Where a form stands: which answers hold, which are stale, and what is still to ask."""

from typing import Any

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import fold
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.forms import return_intake
from tango_core.workspace.forms.answers import answer_to
from tango_core.workspace.forms.definition import questions_of
from tango_core.workspace.models.forms import Asked, Question, When
from tango_core.workspace.revisions import State


class Progress:
    """By the form's file and the shop as they are now. A stored answer of None is a skip."""

    def __init__(self, call: CallContext, state: State) -> None:
        is_return = state["form"] == return_intake.NAME
        self._call, self._checks = call, return_intake.CHECKS if is_return else {}
        self.questions = questions_of(call.config, state["form"])
        self.answers: dict[str, Any] = {}
        self.skipped: list[str] = []
        self.open: list[Asked] = []
        # Those on the branch that is taken.
        self.taken: set[str] = set()
        for question in self.questions.values():
            if question.when is None or self._holds(question.when):
                self._take(question, state["answers"])
        self.stale = [name for name in state["answers"] if name not in self.taken]
        self.notes = list(return_intake.remarks(call.snapshot, self.answers)) if is_return else []

    def _take(self, question: Question, stored: dict[str, Any]) -> None:
        self.taken.add(question.id)
        problem = None
        if stored.get(question.id) is not None:
            try:
                answer = answer_to(self._call, question, stored[question.id])
                if check := self._checks.get(question.id):
                    check(self._call.snapshot, answer, self.answers)
                self.answers[question.id] = answer
                return
            except BadRequest as error:
                problem = str(error)
        elif question.id in stored and question.optional:
            self.skipped.append(question.id)
            return
        self.open.append(Asked(**question.model_dump(exclude={"when"}), problem=problem))

    def _holds(self, when: When) -> bool:
        if (answer := self.answers.get(when.question)) is None:
            return False
        if when.operator.endswith("_than"):
            return bool(answer > when.value[0] if when.operator == "greater_than" else answer < when.value[0])
        is_text = self.questions[when.question].type == "text"
        is_among = fold(answer) in map(fold, when.value) if is_text else answer in when.value
        return is_among != when.operator.startswith("not_")
