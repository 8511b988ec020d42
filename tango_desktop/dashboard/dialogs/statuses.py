"""Asks what a table's own status words mean."""

from collections.abc import Callable

from tango_core import BadRequest
from tango_core.domain.text import clip, counted
from tango_core.sources.files.questions import MEANINGS, UnknownStatuses
from tango_desktop.dashboard.dialogs.fields import ChoiceField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.display.formats import plain


def statuses_form(
    question: UnknownStatuses, then: Callable[[dict[str, str]], object]
) -> Form[dict[str, str]]:
    words = {f"status_{position}": word for position, word in enumerate(question.rows)}
    fields = [
        ChoiceField(
            name,
            plain(clip(word, 16)),
            choices={"": f"Choose, for {counted(question.rows[word], 'row')}"} | MEANINGS,
        )
        for name, word in words.items()
    ]

    def answered(**chosen: str | None) -> dict[str, str]:
        if left := [words[name] for name, meaning in chosen.items() if not meaning]:
            raise BadRequest(f"Say what '{left[0]}' means.")
        return {words[name]: meaning or "" for name, meaning in chosen.items()}

    about = f"{plain(question.cause)} Tango remembers your answer for this shop's files with this header."
    return Form("What do these mean?", fields, answered, "Continue", then, about)
