"""What the menu's items do. Each is one call that a command makes too, and a message about how it went."""

from pathlib import Path

import tango_core
from tango_core.domain.text import clip, counted, one_line
from tango_desktop import clients
from tango_desktop.tray.glance import ShopGlance
from tango_desktop.tray.news import Message
from tango_desktop.tray.programs import open_in_terminal

# A dialog cannot scroll.
MAX_PRODUCTS, MAX_NOTES = 15, 6


def connect(client: clients.ClientState) -> Message:
    return _told(clients.connect(client.name))


def disconnect(client: clients.ClientState) -> Message:
    return _told(clients.disconnect(client.name))


def _told(outcome: clients.Outcome) -> Message:
    details = "\n\n".join(filter(None, [outcome.next_step, *outcome.notes]))
    if outcome.ok:
        return Message(outcome.message, details)
    return Message("That did not work", f"{outcome.message}\n\n{details}".strip())


def import_export(paths: list[Path]) -> Message:
    summary = tango_core.import_files(paths, actor="tray")
    orders = summary.orders
    lines = [f"Orders: {orders.new:,} new, {orders.updated:,} updated, {orders.unchanged:,} unchanged."]
    lines += [one_line(note) for note in summary.notes[:MAX_NOTES]]
    if unshown := summary.notes[MAX_NOTES:]:
        lines.append(f"`tango import` with the same files shows {counted(len(unshown), 'more note')}.")
    return Message(f"Imported into {summary.shop}", "\n\n".join(lines))


def list_low_stock(shop: ShopGlance) -> Message:
    lines = [f"{clip(one_line(p.name), 60)}: {p.stock:,} in stock" for p in shop.low[:MAX_PRODUCTS]]
    if unshown := shop.low[MAX_PRODUCTS:]:
        lines.append(f"and {len(unshown):,} more")
    return Message(f"{counted(len(shop.low), 'product')} low on stock", "\n".join(lines))


def open_dashboard() -> None:
    open_in_terminal(clients.launch_command())
