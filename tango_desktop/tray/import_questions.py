"""An import's questions in the menu, since the systems' dialogs share no more than Yes and No."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from textwrap import wrap

from tango_core.domain.import_questions import Answer, ImportQuestion
from tango_core.domain.text import clip, one_line
from tango_desktop.tray.items import SEPARATOR, Action, Item
from tango_desktop.tray.message import Message

_WIDTH = 80
_WHERE = "Answer in the menu of Tango's icon, near the clock. Nothing is imported until then."


def kept(questions: Sequence[ImportQuestion]) -> list[ImportQuestion]:
    """Without the rows of one that the dashboard will ask: they have every column, even streets."""
    return [each if each.choices else ImportQuestion(each.text, each.cause) for each in questions]


def question_item(
    names: str,
    questions: Sequence[ImportQuestion],
    answer: Callable[[Answer], Message | None],
    hand_over: Action,
    leave_out: Action,
) -> Item:
    """For the first of the `questions`."""
    question = questions[0]
    choices = [
        Item(clip(": ".join(filter(None, [each.label, each.outcome])), _WIDTH), partial(answer, each.answer))
        for each in question.choices
    ]
    if question.other or not choices:
        label = f"{question.other.label}, in" if question.other and choices else "Answer in"
        choices.append(Item(f"{label} the dashboard...", hand_over))
    told = [*wrap(one_line(question.cause), _WIDTH), *_rows(question)]
    items = (*map(Item, told), SEPARATOR, *choices, SEPARATOR, Item("Leave it out", leave_out))
    return Item(f"{clip(names, 40)}: {one_line(question.text)}", items=items, about=question)


def announcement(names: str, question: ImportQuestion, with_rows: bool = False) -> Message:
    """A notification goes without rows, because the system may keep it."""
    rows = "\n".join(_rows(question)) if with_rows else ""
    parts = one_line(question.cause), rows, _WHERE
    return Message(f"{names}: {one_line(question.text)}", "\n\n".join(filter(None, parts)))


def _rows(question: ImportQuestion) -> Iterator[str]:
    """Each cell has its heading, since a menu's font lines up no columns."""
    headings, rows = question.sample
    for row in rows:
        cells = (f"{name} {clip(cell, 24)}".strip() for name, cell in zip(headings, row, strict=True) if cell)
        yield "  ·  ".join(cells)
