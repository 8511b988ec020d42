"""Imports chosen files, with progress, and tells what came of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import App
from textual.content import Content
from textual.widgets import Input, ProgressBar, Select

import tango_core
from tango_core import NotAllowed, SourceLog, TangoError
from tango_core.changes.models import ImportPreview, ImportSummary
from tango_core.domain.import_questions import Answer, ColumnsQuestion
from tango_core.domain.text import counted, some_of
from tango_core.shops.imports import usual_target, with_remembered
from tango_core.shops.outside import preview_import
from tango_core.sources.files.options import ReadOptions, status_meanings
from tango_core.sources.files.questions.columns import columns_of
from tango_desktop.dashboard.active_shop import ACTOR
from tango_desktop.dashboard.dialogs.column_map import columns_form
from tango_desktop.dashboard.dialogs.fields import ChoiceField, Field
from tango_desktop.dashboard.dialogs.form import Form, Other
from tango_desktop.dashboard.dialogs.import_question import ask_in_turn
from tango_desktop.dashboard.dialogs.notice import Notice
from tango_desktop.dashboard.workers import Loader
from tango_desktop.display import imports
from tango_desktop.display.formats import plain

_AUTOMATIC = {"": "As the file shows"}
# Out of sight at first, since a file that needs one asks. They overrule a file, or a remembered answer.
_OPTIONS = (
    Field("currency", "Currency", hint="For files that name none, such as EUR"),
    ChoiceField(
        "date_order",
        "Date order",
        choices=_AUTOMATIC | {"dmy": "Day first (dmy)", "mdy": "Month first (mdy)"},
    ),
    ChoiceField("decimal", "Decimal", choices=_AUTOMATIC | {"point": "Point", "comma": "Comma"}),
    ChoiceField(
        "discount",
        "Discount",
        choices=_AUTOMATIC
        | {"amount": "Amount off the line", "unit": "Amount off each unit", "order": "Amount off the order"}
        | {"percent": "Percent", "fraction": "Fraction"},
    ),
    Field("status", "Status", hint="What your words mean, such as 3=cancelled, 4=shipped"),
    ChoiceField(
        "lookalikes",
        "Lookalikes",
        choices=_AUTOMATIC | {"same": "The same sales as those stored", "different": "Different sales"},
    ),
    Field("channel", "Channel", hint="Keeps a table's order numbers apart from other tables'"),
    Field("encoding", "Encoding", hint="UTF-8, unless you name another, such as cp1252"),
)


def start_import(
    app: App[None],
    paths: list[Path],
    shop: str | None,
    then: Callable[[ImportSummary], object],
    begun: Sequence[Answer] | None = None,
) -> None:
    def target() -> str:
        with suppress(TangoError):
            return shop or usual_target()
        return ""

    Loader(app, partial(app.notify, severity="error", markup=False)).load(
        target, lambda found: app.push_screen(ImportForm(paths, found, then, begun))
    )


class ImportForm(Form[ImportSummary]):
    MORE_BUTTONS: ClassVar[dict[str, str]] = {
        "Preview": "preview",
        "Map columns": "columns",
        "Options": "options",
        "Ask again": "ask_again",
    }

    def __init__(
        self,
        paths: list[Path],
        shop: str,
        then: Callable[[ImportSummary], object],
        begun: Sequence[Answer] | None = None,
    ) -> None:
        """An import that was `begun` elsewhere goes straight on, with the answers that it has."""
        fields = [
            Field("shop", "Into the shop", shop, "A new name makes a new shop", required=True),
            *_OPTIONS,
        ]
        about = f"{plain(some_of(path.name for path in paths))}\nImporting again updates, and never doubles."
        super().__init__("Import", fields, self._import, "Import", then, about)
        self._paths, self._stopping = paths, False
        self._answers, self._goes_on = list(begun or ()), begun is not None

    def on_mount(self) -> None:
        self._show_options(False)
        self._keep(self._answers)
        if self._goes_on:
            self.call_after_refresh(self._submit)

    def action_options(self) -> None:
        self._show_options(True)
        self.query_one(f"#{_OPTIONS[0].name}").focus()

    def _show_options(self, shown: bool) -> None:
        for row in self.query(".field")[1:]:
            row.display = shown
        self.query_one("#options").display = not shown

    @on(Input.Changed)
    @on(Select.Changed)
    def _overrule(self, event: Input.Changed | Select.Changed) -> None:
        if event.control.has_focus_within:
            # Lookalikes were compared with the orders of one shop.
            topics = ("shop", "lookalikes") if event.control.id == "shop" else (event.control.id,)
            self._keep([each for each in self._answers if each.topic not in topics])

    def _keep(self, answers: list[Answer]) -> None:
        self._answers = answers
        self.query_one("#ask_again").display = bool(answers)

    def _pause(self, given: list[Answer]) -> None:
        self._keep([*self._answers, *given])
        if self._answers:
            self.tell("Your answers so far are kept. Import goes on from there, unless you ask again.")

    def action_ask_again(self) -> None:
        if not self.has_class("working"):
            self._keep([])
            self.query_one("#submit").focus()
            self.tell("Your answers are forgotten. Import asks from the start.")

    def run_with_values(self, act: Callable[..., Other], then: Callable[[Other], object]) -> None:
        self._attempt(act, then, [])

    def _attempt(self, act: Callable[..., Other], then: Callable[[Other], object], new: list[Answer]) -> None:
        """Asks the files' questions and starts again. `new` answers that end in a refusal are not kept."""
        answers = [*self._answers, *new]

        def attempt(**values: Any) -> Other | TangoError:
            try:
                return act(chosen=answers, **values)
            except TangoError as refusal:
                if refusal.questions:
                    return refusal
                raise

        def ended(outcome: Other | TangoError) -> None:
            self._keep(answers)
            if isinstance(outcome, TangoError):
                self.tell("")
                ask_in_turn(self.app, outcome.questions, partial(self._attempt, act, then), self._pause)
            else:
                then(outcome)

        super().run_with_values(attempt, ended)

    def action_preview(self) -> None:
        self.run_with_values(self._preview, self._show_preview)

    def action_columns(self) -> None:
        def look(encoding: str | None, chosen: list[Answer], **_: Any) -> ColumnsQuestion:
            return columns_of(self._paths, with_remembered(self._options(encoding, chosen=chosen)))

        def mapped(answers: list[Answer]) -> None:
            self._attempt(self._preview, self._show_preview, answers)

        self.run_with_values(look, lambda found: self.app.push_screen(columns_form(found, "Preview", mapped)))

    def action_cancel(self) -> None:
        self._stopping = True
        super().action_cancel()

    def _options(self, encoding: str | None, status: str | None = None, **choices: Any) -> ReadOptions:
        self._stopping = False
        self.call_later(self._show_progress, "Reading", 0, None)
        return ReadOptions(
            encoding or ReadOptions.encoding, statuses=status_meanings(status or ""), **choices
        )

    def _preview(self, shop: str, currency: str | None, **choices: Any) -> ImportPreview:
        options = self._options(**choices)
        return preview_import(
            self._paths, shop=shop, currency=currency, options=options, progress=self._progress
        )

    def _show_preview(self, preview: ImportPreview) -> None:
        self.tell("")
        totals = Content.styled("\n".join([*imports.counts(preview), *preview.in_words()]), "bold")
        self.app.push_screen(Notice("Preview: nothing is imported yet", [totals, *_details(preview)]))

    def _import(self, shop: str, currency: str | None, **choices: Any) -> ImportSummary:
        options = self._options(**choices)
        return tango_core.import_files(
            self._paths,
            shop=shop,
            currency=currency,
            options=options,
            actor=ACTOR,
            progress=self._progress,
            needs_currency=True,
        )

    def _progress(self, log: SourceLog) -> None:
        if self._stopping:
            raise NotAllowed("Stopped. Nothing was imported.")
        self.call_later(self._show_progress, log.name, log.rows, log.total_rows)

    def _show_progress(self, name: str, rows: int, total: int | None) -> None:
        if self.has_class("working"):
            self.tell(f"{plain(name)}: {counted(rows, 'row')}" if rows else "Reading…")
            # One more than there are, because the figures are still to be added up after the last row.
            self.query_one(ProgressBar).update(total=total and total + 1, progress=rows)


def import_notice(summary: ImportSummary) -> Notice:
    counts = Content.styled("\n".join(imports.counts(summary)), "bold")
    return Notice(f"Imported into {summary.shop}", [counts, *_details(summary)])


def _details(summary: ImportSummary) -> Iterator[str | Content]:
    for file in summary.files:
        skipped = (f"Skipped {counted(rows, 'row')}: {why}." for why, rows in file.skipped.items())
        read = f"Read {file.name} ({file.format}): {counted(file.rows, 'row')}."
        yield Content("\n· ".join(map(plain, [read, *skipped, *file.notes])))
    yield from imports.not_goods(summary)
    yield from summary.notes
