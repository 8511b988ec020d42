"""Links a shop to its platform and syncs it, with progress."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.content import Content
from textual.widgets import ProgressBar

import tango_core
from tango_core import BadRequest, Platform, SyncLog
from tango_core.changes.models import SyncSummary
from tango_core.shops.credentials import from_environment
from tango_core.shops.imports import usual_target
from tango_core.shops.syncs import SyncStopped
from tango_core.sources.platforms import platform_named, platform_names
from tango_desktop.dashboard.active_shop import ACTOR
from tango_desktop.dashboard.dialogs.fields import ChoiceField, Field, SecretField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.notice import Notice
from tango_desktop.display.formats import plain

Synced = Callable[[list[SyncSummary]], object]
_TITLES = {"woocommerce": "WooCommerce"}
_SHOWN_A_SECOND = 5
_USABLE = "Escape closes this, and the sync goes on."


def start_linking(app: App[None], then: Synced) -> None:
    def instruct(platform: Platform) -> None:
        app.push_screen(
            _instructions_form(platform, lambda shop: app.push_screen(LinkForm(platform, shop, then)))
        )

    app.push_screen(_platform_form(instruct))


def _platform_form(then: Callable[[Platform], object]) -> Form[Platform]:
    choices = {name: _TITLES.get(name, name.title()) for name in platform_names()}
    about = "Tango reads orders, products and stock from it, and never writes to it."
    return Form(
        "Link a platform",
        [ChoiceField("name", "Platform", choices=choices)],
        platform_named,
        "Next",
        then,
        about,
    )


def _instructions_form(platform: Platform, then: Callable[[str], object]) -> Form[str]:
    """`then` gets the shop to suggest."""

    def usual_shop() -> str:
        with suppress(BadRequest):
            return usual_target()
        return ""

    return Form(f"Get credentials from {platform.title}", [], usual_shop, "Next", then, platform.instructions)


class _Syncing(Form[list[SyncSummary]]):
    _stopping = _is_usable = False

    def action_cancel(self) -> None:
        if self._is_usable:
            # Its thread goes on, and the top bar follows it.
            self.dismiss()
        else:
            self._stopping = True
            super().action_cancel()

    def _sync(self, shop: str, platform: str | None = None) -> list[SyncSummary]:
        self._stopping, self._shown = False, ("", 0)
        return tango_core.sync_shop(platform, shop=shop, actor=ACTOR, progress=self._progress)

    def _progress(self, log: SyncLog) -> None:
        if self._stopping:
            raise SyncStopped("Stopped. The next sync goes on from here.")
        self._is_usable = bool(log.usable_from)
        # A large first sync reads thousands of orders a second.
        if (now := (log.doing, int(time.monotonic() * _SHOWN_A_SECOND))) != self._shown:
            self._shown = now
            self.call_later(self._show_progress, log.in_words(), log.read["orders"], log.expected_orders)

    def _show_progress(self, words: str, read: int, expected: int | None) -> None:
        if self.has_class("working"):
            self.tell(f"{plain(words)}. {_USABLE if self._is_usable else 'Escape pauses.'}")
            self.query_one(ProgressBar).update(total=expected and expected + 1, progress=read)


class SyncForm(_Syncing):
    def __init__(self, shop: str, titles: Sequence[str], then: Synced) -> None:
        about = f"Reads what is new from {' and '.join(titles)}."
        super().__init__(f"Sync {shop}", [], lambda: self._sync(shop), "Sync", then, about)


class LinkForm(_Syncing):
    def __init__(self, platform: Platform, shop: str, then: Synced) -> None:
        fields = [Field("url", "Address", hint=platform.example_url)] * bool(platform.example_url)
        for position, kind in enumerate(platform.credentials):
            hint = "Instead of the above" if position else "Kept in this computer's keyring"
            fields += [SecretField(f"secret_{name}", label, hint=hint) for name, label in kind.items()]
        fields.append(Field("shop", "Into the shop", shop, "A new name makes a new shop", required=True))
        super().__init__(f"Link {platform.title}", fields, self._link, "Link", then)
        self._platform = platform

    def _link(self, shop: str, url: str | None = None, **typed: Any) -> list[SyncSummary]:
        given = {name.removeprefix("secret_"): secret for name, secret in typed.items() if secret}
        secrets = given if given or from_environment(self._platform) is None else None
        linked = tango_core.link_shop(self._platform.name, url or "", shop=shop, secrets=secrets, actor=ACTOR)
        summaries = self._sync(linked.shop, self._platform.name)
        summaries[0].notes = list(dict.fromkeys(linked.notes + summaries[0].notes))
        return summaries


def sync_notice(summaries: list[SyncSummary]) -> Notice:
    counts = Content.styled("\n".join(f"{each.title}: {each.in_words()}" for each in summaries), "bold")
    notes = dict.fromkeys(note for each in summaries for note in each.notes)
    return Notice(f"Synced {summaries[0].shop}", [counts, *notes])
