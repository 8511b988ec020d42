"""Three steps for a newcomer: a shop, a client, and something to ask. Each can be skipped."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Label, Static

import tango_core
from tango_core.changes.models import ImportSummary, SyncSummary
from tango_core.shops import registry
from tango_core.shops.settings import DEMO
from tango_core.suggestions.models import Suggestions
from tango_desktop import clients
from tango_desktop.clients import ClientState, Outcome
from tango_desktop.dashboard.active_shop import ACTOR
from tango_desktop.dashboard.dialogs.connect import confirm_form, outcome_notice
from tango_desktop.dashboard.dialogs.file_picker import FilePicker, dropped_paths
from tango_desktop.dashboard.dialogs.imports import import_notice, start_import
from tango_desktop.dashboard.dialogs.links import start_linking, sync_notice
from tango_desktop.dashboard.dialogs.options import Options
from tango_desktop.dashboard.workers import Loader, Steady
from tango_desktop.display.formats import plain
from tango_desktop.errands import Errand

_CONSENT = (
    "This adds Tango to the settings of {client}, which can then read your shop and record changes in "
    "Tango. What it reads goes to its AI provider. Your online store is never changed."
)


class _Option(NamedTuple):
    label: str
    remark: str
    act: Callable[[], object]


class _Step(NamedTuple):
    title: str
    lead: str
    options: Sequence[_Option]
    # What Escape does, and the button's word for it.
    leave: Callable[[], object]
    verb: str = "Skip"
    hint: str = "Press a number, or click."


class FirstStart(ModalScreen[None], Steady):
    """It stays under the dialogs that it opens, so cancelling one comes back to the same step."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", "Skip"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, shop: str | None = None, errand: Errand | None = None) -> None:
        """`shop` is the one that the dashboard was asked for. An `errand` has made the first choice."""
        super().__init__()
        self._shop, self._errand = shop, errand
        self._connected: list[str] = []
        self._loader = Loader(self, self._failed)
        self._step = _Step(
            "Welcome to Tango (1 of 3)",
            "Tango answers questions about your shop's sales, stock and profit, here and in an AI client "
            "such as Claude. It keeps its copy of your data on this computer.\n\n"
            "Where would you like to start?",
            [
                _Option("Import my shop's files", "exports, or your own spreadsheets", self._pick_files),
                _Option("Link my shop", "Shopify, WooCommerce or Stripe", self._link),
                _Option("Look around the demo", "an invented shop", self._use_the_demo),
            ],
            self._offer_clients,
        )

    def compose(self) -> ComposeResult:
        step = self._step
        with Vertical(classes="dialog question") as dialog:
            dialog.border_title = Content(step.title)
            with VerticalScroll(can_focus=False):
                yield Static(Content(step.lead), classes="lead")
                if step.options:
                    yield Options([(each.label, each.remark) for each in step.options])
            with Horizontal(classes="buttons"):
                yield Label(step.hint, classes="hint")
                yield Button(f"Esc  {step.verb}", compact=True, action="screen.leave")

    def on_mount(self) -> None:
        if errand := self._errand:
            self.call_after_refresh(self._run_errand, errand)

    def on_screen_suspend(self) -> None:
        self.add_class("behind")

    def on_screen_resume(self) -> None:
        self.remove_class("behind")
        self.call_after_refresh(self._focus)

    def on_paste(self, event: events.Paste) -> None:
        if paths := dropped_paths(event.text, absolute=True):
            event.stop()
            self._import(paths)

    @on(Options.OptionSelected)
    def _chosen(self, event: Options.OptionSelected) -> None:
        if self.is_active and not self._loader.busy:
            self._step.options[event.option_index].act()

    def action_leave(self) -> None:
        if not self._loader.busy:
            self._step.leave()

    def _run_errand(self, errand: Errand) -> None:
        if errand.paths:
            start_import(self.app, list(errand.paths), errand.shop, self._imported, errand.answers)
        else:
            self._link()

    def _pick_files(self) -> None:
        self.app.push_screen(FilePicker(), self._import)

    def _import(self, paths: list[Path] | None) -> None:
        if paths:
            start_import(self.app, paths, self._shop, self._imported)

    def _imported(self, summary: ImportSummary) -> None:
        self._shop = summary.shop
        self.app.push_screen(import_notice(summary), lambda _: self._offer_clients())

    def _link(self) -> None:
        def synced(summaries: list[SyncSummary]) -> None:
            self._shop = summaries[0].shop
            self.app.push_screen(sync_notice(summaries), lambda _: self._offer_clients())

        start_linking(self.app, synced)

    def _use_the_demo(self) -> None:
        self._shop = DEMO
        self._loader.load(partial(registry.use_shop, DEMO), lambda _: self._offer_clients())

    def _offer_clients(self) -> None:
        self._loader.load(clients.client_states, self._show_clients)

    def _show_clients(self, states: list[ClientState]) -> None:
        self._connected = [each.title for each in states if each.connected]
        options = [
            _Option(each.title, "connected" if each.connected else "", partial(self._connect, each))
            for each in states
            if each.found
        ]
        title = "Connect an AI client (2 of 3)"
        if options:
            lead = "These are on this computer. Which one should answer questions about your shop?"
            self._show(_Step(title, lead, options, self._suggest, "Next" if self._connected else "Skip"))
        else:
            lead = (
                f"None was found on this computer. Tango works with {', '.join(x.title for x in states)}.\n\n"
                "Once you have one, connect it on the Connections screen. The dashboard needs none."
            )
            self._show(_Step(title, lead, [], self._suggest, "Next", ""))

    def _connect(self, client: ClientState) -> None:
        def done(outcome: Outcome) -> None:
            if outcome.ok:
                self._connected = [client.title]
            go_on = self._suggest if outcome.ok else self._offer_clients
            self.app.push_screen(outcome_notice(outcome), lambda _: go_on())

        about = _CONSENT.format(client=client.title)
        self.app.push_screen(confirm_form("Connect", client, clients.connect, about, done))

    def _suggest(self) -> None:
        def ask() -> tuple[Suggestions, str]:
            return tango_core.open_shop(self._shop, actor=ACTOR).first_questions(), registry.chosen_name()

        # A shop that cannot be read must not keep anyone here.
        self._step = self._step._replace(leave=self.dismiss)
        self._loader.load(ask, lambda found: self._show_questions(*found))

    def _show_questions(self, suggestions: Suggestions, active: str) -> None:
        shop = "the demo shop" if suggestions.shop == DEMO else plain(suggestions.shop)
        where = f"Ask them in {self._connected[0]}" if self._connected else "Once connected, ask your client"
        lead = f"The data of {shop} can answer these. {where}:"
        if suggestions.shop != active:
            lead += f"\n\nClients answer about {plain(active)} until you switch shops on the Data screen."
        options = [_Option(text, "", partial(self._copy, text)) for text in suggestions.questions]
        hint = "A number copies one. Again later: Ctrl+P, First start."
        self._show(_Step("Ask something (3 of 3)", lead, options, self.dismiss, "Done", hint))

    def _copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.notify("Copied, if this terminal allows it.")

    def _show(self, step: _Step) -> None:
        self._step = step
        self.call_next(self._redraw)

    async def _redraw(self) -> None:
        await self.recompose()
        self._focus()

    def _focus(self) -> None:
        self.query("Options, Button").first().focus()

    def _failed(self, message: str) -> None:
        self.notify(message, severity="error", markup=False, timeout=10)
