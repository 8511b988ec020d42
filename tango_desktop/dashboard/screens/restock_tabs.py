"""The Restock screen's tabs beside the buy list: transfers, cash, overstock, size runs and the calendar."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static, TabPane

from tango_core.planning.models.inventory import InventoryQuery
from tango_core.planning.models.plan import Plan, PlanQuery
from tango_core.planning.models.settings import PlanSettings, PlanSettingsQuery
from tango_desktop.dashboard.dialogs import planning
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import buy_list, formats
from tango_desktop.display.columns import Column

# By tab: its title, columns, what tells its rows apart, and what it says when it has none.
_LISTS: dict[str, tuple[str, list[Column[Any]], Callable[[Any], str], str]] = {
    "transfers": ("Transfers", buy_list.TRANSFERS, str, "No location needs stock that another can spare."),
    "cash": ("Cash", buy_list.CASH, str, "No purchase is foreseen."),
    "overstock": ("Overstock", buy_list.OVERSTOCK, lambda row: row.product_id, "Nothing is overstocked."),
    "sizes": ("Size runs", buy_list.BROKEN_RUNS, lambda row: row.style, "No size run is broken."),
    "events": (
        "Calendar",
        buy_list.EVENTS,
        lambda row: str(row.number),
        "p enters a promotion, o a closure, and h the cost of holding stock.",
    ),
}

CALENDAR_KEYS = [
    Binding("p", "promotion", "Promotion", show=False, tooltip="Enter a promotion to buy for"),
    Binding("o", "closure", "Closure", show=False, tooltip="Enter the days that a supplier is closed"),
    Binding("h", "stakes", "Settings", show=False, tooltip="Set what stock costs to hold"),
    Binding("d", "remove", "Remove", tooltip="Remove this promotion or closure"),
]


class RestockTabs(Page):
    def other_tabs(self) -> ComposeResult:
        for name, (title, listed, key, empty) in _LISTS.items():
            with TabPane(title, id=name):
                if name == "overstock":
                    yield Static(id="excess", classes="paragraph")
                yield Table(title, listed, key, id=f"{name}-list", empty=empty)

    def reload_other_tab(self, query: PlanQuery) -> None:
        shop, view = self.shop, self.view
        table = self.table(f"{view}-list")
        if view == "sizes":
            broken = partial(shop.inventory_report, InventoryQuery(show="broken", limit=1))
            self.load(view, broken, lambda reply: table.show(reply.styles or []), table.say)
        elif view == "events":
            self.load(view, shop.plan_settings, self._take_settings, table.say)
        else:
            asking = partial(shop.plan_purchases, query.model_copy(update={"show": view}))
            self.load(view, asking, partial(self._take_list, view), table.say)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.view == "events" if action == "remove" else super().check_action(action, parameters)

    def action_promotion(self) -> None:
        self.open(planning.promotion_form(self.shop, self.tell))

    def action_closure(self) -> None:
        self.open(planning.closure_form(self.shop, self.chosen("supplier"), self.tell))

    def action_stakes(self) -> None:
        self.load(
            "stakes",
            self.shop.plan_settings,
            lambda now: self.open(planning.stakes_form(self.shop, now, self.tell)),
        )

    def action_remove(self) -> None:
        if event := self.table("events-list").row:
            removing = partial(self.shop.set_planning, PlanSettingsQuery(remove=event.number))
            about = f"The plan will no longer allow for this {event.kind} of {formats.plain(event.about)}."
            self.open(
                Form("Remove", [], removing, "Remove", lambda done: self.tell(done.summary or ""), about)
            )

    def _take_list(self, view: str, plan: Plan) -> None:
        table = self.table(f"{view}-list")
        table.show(buy_list.cash_rows(plan) if view == "cash" else getattr(plan, view) or [])
        if view == "overstock":
            self.write("excess", (buy_list.overstock_in_words(plan) if plan.overstock else "", "bold"))

    def _take_settings(self, settings: PlanSettings) -> None:
        self.table("events-list").show(settings.events)
        self.table("events-list").retitle(
            f"Promotions and closures. Holding stock costs {settings.holding_cost_percent:g}% a year"
        )
