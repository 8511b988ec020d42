"""Imports chosen files, with progress, and tells what came of it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

from textual.content import Content
from textual.widgets import ProgressBar

import tango_core
from tango_core import NotAllowed, SourceLog
from tango_core.changes.models import ImportPreview, ImportSummary
from tango_core.domain.text import counted, some_of
from tango_core.shops.imports import with_remembered
from tango_core.shops.outside import preview_import
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.questions import UnknownStatuses
from tango_core.sources.files.samples import Sample, sample_of
from tango_desktop.dashboard.active_shop import ACTOR
from tango_desktop.dashboard.dialogs.column_map import columns_form
from tango_desktop.dashboard.dialogs.fields import ChoiceField, Field
from tango_desktop.dashboard.dialogs.form import Form, Other
from tango_desktop.dashboard.dialogs.notice import Notice
from tango_desktop.dashboard.dialogs.statuses import statuses_form
from tango_desktop.display import imports
from tango_desktop.display.formats import plain

_AUTOMATIC = {"": "As the file shows"}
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
    ChoiceField(
        "lookalikes",
        "Lookalikes",
        choices=_AUTOMATIC | {"same": "The same sales as those stored", "different": "Different sales"},
    ),
    Field("channel", "Channel", hint="Keeps a table's order numbers apart from other tables'"),
    Field("encoding", "Encoding", hint="UTF-8, unless you name another, such as cp1252"),
)


class ImportForm(Form[ImportSummary]):
    MORE_BUTTONS: ClassVar[dict[str, str]] = {"Preview": "preview", "Map columns": "columns"}

    def __init__(self, paths: list[Path], shop: str, then: Callable[[ImportSummary], object]) -> None:
        fields = [
            Field("shop", "Into the shop", shop, "A new name makes a new shop", required=True),
            *_OPTIONS,
        ]
        about = f"{plain(some_of(path.name for path in paths))}\nImporting again updates, and never doubles."
        super().__init__("Import", fields, self._import, "Import", then, about)
        self._paths, self._stopping = paths, False
        self._columns: dict[str, str] = {}
        self._statuses: dict[str, str] = {}

    def run_with_values(self, act: Callable[..., Other], then: Callable[[Other], object]) -> None:
        """If the files have a question, it is asked, and the work starts again with the answer."""

        def attempt(**values: Any) -> Other | UnknownStatuses:
            try:
                return act(**values)
            except UnknownStatuses as question:
                return question

        def answered(statuses: dict[str, str]) -> None:
            self._statuses |= statuses
            self.run_with_values(act, then)

        def ended(outcome: Other | UnknownStatuses) -> None:
            if isinstance(outcome, UnknownStatuses):
                self.tell("")
                self.app.push_screen(statuses_form(outcome, answered))
            else:
                then(outcome)

        super().run_with_values(attempt, ended)

    def action_preview(self) -> None:
        self.run_with_values(self._preview, self._show_preview)

    def action_columns(self) -> None:
        def look(encoding: str | None, **_: Any) -> Sample:
            return sample_of(self._paths, with_remembered(self._options(encoding)))

        self.run_with_values(look, lambda sample: self.app.push_screen(columns_form(sample, self._mapped)))

    def _mapped(self, columns: dict[str, str]) -> None:
        self._columns |= columns
        self.action_preview()

    def action_cancel(self) -> None:
        self._stopping = True
        super().action_cancel()

    def _options(self, encoding: str | None, **choices: Any) -> ReadOptions:
        self._stopping = False
        self.call_later(self._show_progress, "Reading", 0, None)
        return ReadOptions(
            encoding or ReadOptions.encoding, columns=self._columns, statuses=self._statuses, **choices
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
            self._paths, shop=shop, currency=currency, options=options, actor=ACTOR, progress=self._progress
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


def _details(summary: ImportSummary) -> Iterator[str]:
    for file in summary.files:
        skipped = (f"Skipped {counted(rows, 'row')}: {why}." for why, rows in file.skipped.items())
        yield " ".join(
            [f"Read {file.name} ({file.format}): {counted(file.rows, 'row')}.", *skipped, *file.notes]
        )
    yield from imports.not_goods(summary)
    yield from summary.notes
