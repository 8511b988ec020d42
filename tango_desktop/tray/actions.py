"""What the menu's items do. Each is one call that a command makes too, and a message about how it went."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import tango_core
from tango_core import TangoError
from tango_core.changes.models import ImportSummary
from tango_core.domain.advice import read_by
from tango_core.domain.import_questions import Answer
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import clip, counted, one_line
from tango_core.sources.files import ReadOptions
from tango_desktop import clients
from tango_desktop.display import imports
from tango_desktop.display.readers import CommandLine, Screens
from tango_desktop.errands import Errand, leave_errand
from tango_desktop.tray.glance import ACTOR, ShopGlance
from tango_desktop.tray.message import Message
from tango_desktop.tray.programs import open_in_terminal

# A dialog cannot scroll.
MAX_LISTED, MAX_NOTES = 15, 6


class _Importer(CommandLine):
    """The tray takes no options, and the dashboard's Import has a field for each."""

    def option(self, name: str, *values: str) -> str:
        return f"{Screens().option(name, *values)} in the dashboard's Import"


def connect(client: clients.ClientState) -> Message:
    return _told(clients.connect(client.name))


def disconnect(client: clients.ClientState) -> Message:
    return _told(clients.disconnect(client.name))


def _told(outcome: clients.Outcome) -> Message:
    details = "\n\n".join(filter(None, [outcome.next_step, *outcome.notes]))
    if outcome.ok:
        return Message(outcome.message, details)
    return Message("That did not work", f"{outcome.message}\n\n{details}".strip())


@read_by(_Importer())
def import_files(paths: Sequence[Path], shop: str | None, answers: Sequence[Answer]) -> ImportSummary:
    options = ReadOptions(chosen=answers)
    return tango_core.import_files(paths, shop=shop, options=options, actor=ACTOR, needs_currency=True)


def import_refusal(error: TangoError) -> str:
    return "\n".join(map(one_line, str(error).split("\n")))


def import_account(summary: ImportSummary) -> str:
    notes = [one_line(note) for note in _import_notes(summary)]
    if unshown := notes[MAX_NOTES:]:
        notes[MAX_NOTES:] = [
            f"Importing the same files in the dashboard shows {counted(len(unshown), 'more note')}."
        ]
    return "\n\n".join(["\n".join(imports.counts(summary)), *notes]).strip()


def _import_notes(summary: ImportSummary) -> Iterator[str]:
    """What was left out comes first, so that it is never among the notes that do not fit."""
    for file in summary.files:
        yield from (f"{file.name}: skipped {counted(n, 'row')} ({why})." for why, n in file.skipped.items())
    yield from summary.notes
    for file in summary.files:
        yield from (f"{file.name}: {note}" for note in file.notes)
    yield from imports.not_goods(summary)


def list_low_stock(shop: ShopGlance) -> Message:
    lines = [
        f"{clip(one_line(p.name), 60)}: {quantity_text(p.stock)} in stock" for p in shop.low[:MAX_LISTED]
    ]
    if unshown := shop.low[MAX_LISTED:]:
        lines.append(f"and {len(unshown):,} more")
    return Message(f"{counted(len(shop.low), 'product')} low on stock", "\n".join(lines))


def list_stuck_orders(shop: ShopGlance) -> Message:
    lines = [
        f"{clip(one_line(order.id), 60)}: {order.cause.replace('_', ' ')}"
        f"{' (escalated)' if order.escalated else ''}"
        for order in shop.stuck[:MAX_LISTED]
    ]
    if unshown := shop.stuck[MAX_LISTED:]:
        lines.append(f"and {len(unshown):,} more")
    return Message(counted(len(shop.stuck), "stuck order"), "\n".join(lines))


def open_dashboard(errand: Errand | None = None) -> None:
    if errand:
        leave_errand(errand)
    open_in_terminal(clients.launch_command())
