"""What the menu holds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from tango_core.domain.text import clip, counted, one_line
from tango_core.shops import registry
from tango_desktop.activity import Call
from tango_desktop.clients import ClientState
from tango_desktop.tray import actions
from tango_desktop.tray.glance import CLAUDE, FolderGlance, Glance, ShopGlance
from tango_desktop.tray.import_questions import question_item
from tango_desktop.tray.items import SEPARATOR, Item
from tango_desktop.tray.login import set_start_at_login
from tango_desktop.tray.message import Message
from tango_desktop.tray.morning import set_morning_briefing, show_briefing
from tango_desktop.tray.syncs import SyncGlance, sync_now
from tango_desktop.tray.watched.answers import answer, approve, decline, hand_over
from tango_desktop.tray.watched.choice import stop_watching
from tango_desktop.tray.watched.record import Question, Watch, read_record

# The others follow as these are answered.
MAX_QUESTIONS = 15
# What clients call themselves in the handshake, where a merchant would not recognise it.
CLIENT_TITLES = {"claude-ai": "Claude", "claude-code": "Claude Code", "cursor-vscode": "Cursor"}


class Controls(Protocol):
    """The actions that need the running tray."""

    def import_export(self) -> Message | None: ...

    def watch_folder(self) -> Message | None: ...

    def disconnect(self, client: ClientState) -> Message | None: ...

    def show_low_stock(self) -> Message: ...

    def show_stuck_orders(self) -> Message: ...

    def quit(self) -> None: ...


def build_menu(
    glance: Glance, controls: Controls, importing: bool = False, asked: Sequence[Item] = ()
) -> list[Item]:
    """`asked` are the questions of the files that were picked."""
    others = sorted((c for c in glance.clients if c.name != CLAUDE), key=lambda client: not client.found)
    shops = [Item(n, partial(_use_shop, n), ticked=n == glance.shop.name) for n in glance.shop_names]
    at_login, mornings = glance.starts_at_login, glance.briefs_each_morning
    return [
        *_shop_lines(glance.shop, controls),
        SEPARATOR,
        _client_item(glance.claude, "Connect to Claude", controls),
        Item("Connect to another client", items=tuple(_client_item(c, c.title, controls) for c in others)),
        Item(_last_use(glance.last_call)),
        SEPARATOR,
        Item("Importing...") if importing else Item("Import my shop's export...", controls.import_export),
        *asked,
        _folder_item(glance.folder, controls),
        *_question_items(glance.folder),
        Item("Open the dashboard", actions.open_dashboard),
        Item("Switch shop", items=tuple(shops)),
        SEPARATOR,
        Item("Brief me each morning", partial(set_morning_briefing, not mornings), ticked=mornings),
        Item("Start at login", partial(set_start_at_login, not at_login), ticked=at_login),
        Item("Quit", controls.quit),
    ]


def _shop_lines(shop: ShopGlance, controls: Controls) -> list[Item]:
    if shop.problem:
        explanation = Message("The shop cannot be read", shop.problem)
        return [Item(f"{explanation.heading}...", lambda: explanation)]
    low = f"{counted(len(shop.low), 'product')} low on stock..."
    nothing_low = "No low-stock alerts" if shop.stock_is_known else "Stock levels are not known"
    stuck = f"{counted(len(shop.stuck), 'stuck order')}..."
    nothing_stuck = "No stuck orders" if shop.stuck_is_known else "Stuck orders are not known"
    return [
        Item(f"Shop: {shop.name}{' (sandbox)' if shop.is_sandbox else ''}"),
        Item(shop.sales),
        Item(low, controls.show_low_stock) if shop.low else Item(nothing_low),
        Item(stuck, controls.show_stuck_orders) if shop.stuck else Item(nothing_stuck),
        Item("Today's briefing...", show_briefing),
        *(_sync_item(shop.name, each) for each in shop.syncs),
    ]


def _sync_item(shop: str, sync: SyncGlance) -> Item:
    items = [Item("Sync now", partial(sync_now, shop, sync.platform))]
    if fault := sync.fault:
        # Its text is part of the item, so that another fault redraws the menu.
        items.append(Item(f"{clip(fault, 50)}...", lambda: Message(f"{sync.title} could not sync", fault)))
    return Item(sync.in_words, items=tuple(items))


def _folder_item(folder: FolderGlance, controls: Controls) -> Item:
    if (watch := folder.watch) is None:
        return Item("Watch a folder for exports...", controls.watch_folder)
    items = [Item(clip(one_line(str(watch.folder)), 100))]
    if problem := folder.problem:
        items.append(Item(f"{problem.heading}...", lambda: problem))
    if folder.latest:
        # Read on the click, because a new result does not redraw the menu.
        items.append(Item("Latest result...", lambda: read_record().latest))
    items += [Item("Choose a folder...", controls.watch_folder), Item("Stop watching", stop_watching)]
    name = clip(one_line(watch.folder.name or str(watch.folder)), 30)
    return Item(f"Watching {name} for {watch.shop}{' (paused)' if problem else ''}", items=tuple(items))


def _question_items(folder: FolderGlance) -> list[Item]:
    """In the menu and not in a dialog, which would interrupt, and which closing would answer."""
    if not (folder.watch and folder.questions):
        return []
    items = [_question_item(each, folder.watch) for each in folder.questions[:MAX_QUESTIONS]]
    if len(folder.questions) == 1:
        return items
    everything = Item("Leave them all out", partial(decline, folder.questions))
    return [
        Item(
            f"{len(folder.questions):,} files wait for your answer",
            items=(*items, everything),
            about=folder.questions,
        )
    ]


def _question_item(question: Question, watch: Watch) -> Item:
    leave_out = partial(decline, [question])
    if question.open:
        elsewhere = partial(hand_over, question, watch)
        item = question_item(question.names, question.open, partial(answer, question), elsewhere, leave_out)
        return replace(item, about=question)
    answers = (
        Item(clip(question.doubt, 100)),
        Item("Yes, import it", partial(approve, question)),
        Item("No, leave it out", leave_out),
    )
    return Item(f"Import {clip(question.names, 60)} into {watch.shop}?", items=answers, about=question)


def _client_item(client: ClientState, text: str, controls: Controls) -> Item:
    if client.needs_attention:
        text += " (connection lost)"
    elif not client.found and client.name != CLAUDE:
        text += " (not found)"
    action = controls.disconnect if client.connected else actions.connect
    return Item(text, partial(action, client), client.connected)


def _last_use(call: Call | None) -> str:
    if call is None:
        return "No client has used Tango yet"
    client = CLIENT_TITLES.get(call.client) or clip(one_line(call.client), 30) or "a client"
    at = call.at.astimezone()
    return f"Last used by {client}, {at.day} {at:%b %H:%M}"


def _use_shop(name: str) -> None:
    registry.use_shop(name)
