"""The briefing: the latest day and week, and what needs attention, by the money at stake."""

import math
from collections.abc import Iterator
from datetime import date

from tango_core.briefing.channels import SilentChannels
from tango_core.briefing.chores import Chores
from tango_core.briefing.history import History
from tango_core.briefing.models import Briefing, Item
from tango_core.briefing.outcomes import Outcomes
from tango_core.briefing.products import WatchedProducts
from tango_core.domain.periods import ONE_DAY, Period
from tango_core.domain.text import counted
from tango_core.planning.demand import last_sales_day, last_whole_day
from tango_core.sales.caveats import NO_ORDERS, coverage_notes, left_out_notes
from tango_core.sales.query import Selection, totals_of
from tango_core.store.snapshot import Snapshot

_MOST_ITEMS = 8


class Changes:
    """What the orders up to a day show. Nothing later bears on it, so past mornings can be replayed."""

    def __init__(self, history: History) -> None:
        self.channels = SilentChannels(history)
        others, whole = self.channels.others, history.shop()
        judged = whole if others is history else others.shop()
        self.outcomes = Outcomes(history.snapshot, whole, judged, history.selection.period.last_day)
        self._products = WatchedProducts(others, judged)
        self.items = [*self.outcomes.items(), *self.channels.items(), *self._products.items()]
        self._is_known = bool(whole.is_known[-1])

    def unchecked(self) -> Iterator[str]:
        if not self._is_known:
            yield "whether sales are usual, as some of the latest orders are missing or left out"
        elif self.outcomes.day.verdict is None:
            yield "whether sales are usual, which takes over four weeks of recent orders"
        if not self._products.have_costs:
            yield "margins, as the best sellers have no cost"


def briefing(snapshot: Snapshot) -> Briefing:
    last_day = min(last_whole_day(snapshot), snapshot.today - ONE_DAY)
    if snapshot.order_days is None or last_day < snapshot.order_days[0]:
        return _without_a_day(snapshot, last_day)
    changes = Changes(History.up_to(snapshot, last_day))
    outcomes = changes.outcomes
    chores = Chores(snapshot, last_day, outcomes)
    items, week = _ranked([*chores.items, *changes.items]), Period.ending_on(last_day, 7)
    totals = totals_of(snapshot, Selection(week), ["foreign_currency", "unpriced", "returns"])
    is_stale = any(item.kind == "stale_data" for item in items)
    header = snapshot.header(
        _unchecked_notes([*changes.unchecked(), *chores.unchecked]),
        changes.channels.notes(),
        coverage_notes(snapshot, week, "The week"),
        left_out_notes(snapshot, totals["foreign_currency"], totals["unpriced"]),
        [f"The day and the week are before returns, which were {snapshot.priced(returns)} in that week."]
        if outcomes.in_money and (returns := totals["returns"])
        else [],
        _cut_notes(items[_MOST_ITEMS:]),
    )
    header["notes"] = [note for note in header["notes"] if not is_stale or note != snapshot.stale_note]
    return Briefing(
        **header,
        headline=_headline(items, outcomes.are_usual, _unseen(snapshot, outcomes)),
        is_quiet=not items,
        judged_on="sales" if outcomes.in_money else "orders",
        day=outcomes.day,
        week=outcomes.week,
        items=items[:_MOST_ITEMS],
        days=outcomes.days,
    )


def _without_a_day(snapshot: Snapshot, last_day: date) -> Briefing:
    items = _ranked(Chores(snapshot, last_day, None).items) if snapshot.order_days else []
    return Briefing(
        **snapshot.header([] if snapshot.order_days else [NO_ORDERS]),
        headline=_headline(items, False) if items else "There is no whole day of orders yet.",
        is_quiet=False,
        judged_on="sales",
        day=None,
        week=None,
        items=items,
        days=[],
    )


def _ranked(items: list[Item]) -> list[Item]:
    def stake(item: Item) -> float:
        # Data too old to say what is missing from it comes first.
        return item.money_at_stake or (math.inf if item.kind == "stale_data" else 0)

    return sorted(items, key=stake, reverse=True)


def _headline(items: list[Item], sales_are_usual: bool, unseen: str = "") -> str:
    if stale := next((item for item in items if item.kind == "stale_data"), None):
        return f"{stale.title}, so this is not today's news."
    if items:
        things = counted(len(items), "thing needs", "things need")
        return f"{things} a look. {items[0].title}. {unseen}".strip()
    if unseen:
        return f"{unseen} Nothing else needs you."
    return f"A quiet day: {'sales are as usual, and ' if sales_are_usual else ''}nothing needs you."


def _unseen(snapshot: Snapshot, outcomes: Outcomes) -> str:
    """In a file, a shop that went down at noon looks the same as an export that was made then."""
    yesterday = snapshot.today - ONE_DAY
    behind = (yesterday - outcomes.day.last_day).days
    if not behind or outcomes.ahead(behind) == 0:
        return ""
    if snapshot.extent.synced_until:
        return "Yesterday is not fully synced."
    ends = "ends early yesterday" if last_sales_day(snapshot) == yesterday else "has no order of yesterday"
    return f"The data {ends}: import a newer export, or check that the shop works."


def _unchecked_notes(unchecked: list[str]) -> Iterator[str]:
    if unchecked:
        yield f"Not checked: {'; '.join(unchecked)}."


def _cut_notes(cut: list[Item]) -> Iterator[str]:
    if cut:
        more = f"; and {len(cut) - _MOST_ITEMS:,} more" if len(cut) > _MOST_ITEMS else ""
        yield f"With less at stake: {'; '.join(item.title for item in cut[:_MOST_ITEMS])}{more}."
