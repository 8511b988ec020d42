"""Asks what an import cannot decide, with the file's own rows and what each choice would make of them."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Label, Static

from tango_core.domain.import_questions import Answer, Choice, ColumnsQuestion, ImportQuestion, Sample
from tango_core.shops.imports import checked_answer
from tango_desktop.dashboard.dialogs.column_map import columns_form
from tango_desktop.dashboard.dialogs.fields import Field
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.options import Options
from tango_desktop.dashboard.workers import Steady
from tango_desktop.display.formats import plain
from tango_desktop.display.widths import fitted

Answered = Callable[[list[Answer]], object]
# Inside the dialog's border and padding.
_WIDTH = 70
_GAP = "  "


def ask_in_turn(
    app: App[None], questions: Sequence[ImportQuestion], then: Answered, cancelled: Answered
) -> None:
    """`then` gets the answers to all of them, or else `cancelled` gets those so far."""

    def ask(position: int, answers: list[Answer]) -> None:
        def answered(given: list[Answer] | None) -> None:
            if given is None:
                cancelled(answers)
            else:
                ask(position + 1, answers + given)

        if position == len(questions):
            then(answers)
        elif isinstance(question := questions[position], ColumnsQuestion):
            app.push_screen(columns_form(question, "Continue", answered))
        else:
            count = f" ({position + 1} of {len(questions)})" if len(questions) > 1 else ""
            app.push_screen(QuestionDialog(question, count), answered)

    ask(0, [])


class QuestionDialog(ModalScreen[list[Answer]], Steady):
    AUTO_FOCUS = "Options"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, question: ImportQuestion, count: str) -> None:
        super().__init__()
        self._question, self._count = question, count

    def compose(self) -> ComposeResult:
        question = self._question
        choices = [(choice.label, choice.outcome) for choice in question.choices]
        if question.other:
            choices.append((f"{question.other.label}…", ""))
        with Vertical(classes="dialog question") as dialog:
            dialog.border_title = Content(plain(question.text) + self._count)
            with VerticalScroll(can_focus=False):
                yield Static(Content(plain(question.cause)), classes="about")
                if question.sample.rows:
                    yield Static(_table(question.sample), id="sample")
                yield Options(choices)
            with Horizontal(classes="buttons"):
                yield Label("Press a number, or click. Nothing is imported yet.", classes="hint")
                yield Button("Cancel", id="cancel", compact=True, action="screen.dismiss")

    @on(Options.OptionSelected)
    def _chosen(self, event: Options.OptionSelected) -> None:
        if event.option_index < len(self._question.choices):
            self.dismiss([self._question.choices[event.option_index].answer])
        elif other := self._question.other:
            self.app.push_screen(_typed_form(other, self._typed))

    def _typed(self, answer: Answer) -> None:
        self.dismiss([answer])


def _typed_form(other: Choice, then: Callable[[Answer], object]) -> Form[Answer]:
    field = Field("typed", other.answer.topic.capitalize(), hint=other.outcome, required=True)

    def answer(typed: str) -> Answer:
        return checked_answer(other.answer._replace(value=typed))

    return Form(other.label, [field], answer, "Continue", then)


def _table(sample: Sample) -> Content:
    lines = [[plain(cell) for cell in row] for row in (sample.headings, *sample.rows)]
    widths = [max(1, *map(cell_len, column)) for column in zip(*lines, strict=True)]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > _WIDTH:
        widths[widths.index(max(widths))] -= 1
    heading, *rows = (
        _GAP.join(fitted(cell, width, False) for cell, width in zip(line, widths, strict=True))
        for line in lines
    )
    return Content("\n").join([Content.styled(heading, "bold $text-muted"), *map(Content, rows)])
