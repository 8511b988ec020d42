"""Sets what the planner is told: the price of holding stock, promotions and suppliers' closures."""

from datetime import date

from tango_core.catalog.lookup import categories, no_such, products_or_style, supplier_named
from tango_core.domain.advice import argument
from tango_core.domain.errors import BadRequest
from tango_core.domain.periods import ONE_DAY, Period
from tango_core.domain.plan_settings import Event, Stakes
from tango_core.domain.replies import Dates
from tango_core.domain.text import fold, one_line
from tango_core.planning.forecast.promotions import LONGEST_PROMOTION
from tango_core.planning.models.settings import (
    MAX_EVENTS,
    NewClosure,
    NewPromotion,
    PlanEvent,
    PlanSettings,
    PlanSettingsQuery,
)
from tango_core.store.journal import Begin
from tango_core.store.shop_settings import (
    LAST_EVENT,
    PLAN_EVENTS,
    STAKES,
    plan_events,
    plan_stakes,
    read_setting,
    write_setting,
)
from tango_core.store.snapshot import Snapshot

_EVENTS_BUDGET = 15_000


def set_planning(snapshot: Snapshot, begin: Begin, query: PlanSettingsQuery) -> PlanSettings:
    """The same promotion or closure again replaces the first, so a retry adds nothing."""
    connection = snapshot.connection
    old_stakes, before = plan_stakes(connection), plan_events(connection)
    stakes = old_stakes._replace(**query.model_dump(include=set(Stakes._fields), exclude_none=True))
    if query.remove and query.remove not in (each.number for each in before):
        raise BadRequest(f"There is no promotion or closure {query.remove}. It may be removed already.")
    events = {each.number: each for each in before if each.number != query.remove}
    last = read_setting(connection, LAST_EVENT) or 0
    for new in (_event(snapshot, given) for given in (query.promotion, query.closure) if given):
        number = next((each.number for each in events.values() if each[1:-2] == new[1:-2]), last + 1)
        events[number], last = new._replace(number=number), max(last, number)
    if len(events) > MAX_EVENTS:
        raise BadRequest(f"Tango keeps {MAX_EVENTS} promotions and closures. Remove a past one first.")

    said = [
        f"Set {x.replace('_', ' ')} to {new:g}"
        for x, new, old in zip(Stakes._fields, stakes, old_stakes, strict=True)
        if new != old
    ]
    said += [f"Entered {_in_words(each)}" for each in events.values() if each not in before]
    said += [f"Removed {_in_words(each)}" for each in before if each.number not in events]
    if not said:
        return plan_settings(snapshot)
    with begin() as change:
        if stakes != old_stakes:
            write_setting(change, STAKES, stakes)
        if list(events.values()) != before:
            write_setting(change, PLAN_EVENTS, list(events.values()))
            write_setting(change, LAST_EVENT, last)
        change.summary = ". ".join(said)
    return plan_settings(snapshot).model_copy(update={"summary": change.summary, "change_id": change.id})


def plan_settings(snapshot: Snapshot) -> PlanSettings:
    listed = [
        PlanEvent(
            **each._asdict(),
            days=Dates(start=date.fromisoformat(each.start), end=date.fromisoformat(each.end)),
            about=each.about,
        )
        for each in sorted(plan_events(snapshot.connection), key=lambda each: each.start, reverse=True)
    ]
    shown = snapshot.fitting(listed, _EVENTS_BUDGET)
    notes = [] if shown == listed else [f"Only the latest {len(shown)} of {len(listed)} events fit."]
    stakes = plan_stakes(snapshot.connection)._asdict()
    return PlanSettings(**snapshot.header(notes), **stakes, summary=None, change_id=None, events=shown)


def _event(snapshot: Snapshot, given: NewPromotion | NewClosure) -> Event:
    Period.between(given.start, given.end)
    if (given.end - given.start).days > LONGEST_PROMOTION:
        raise BadRequest(f"A promotion or closure lasts at most {LONGEST_PROMOTION} days. Check its dates.")
    days = given.start.isoformat(), given.end.isoformat()
    if isinstance(given, NewClosure):
        return Event(0, "closure", *days, supplier_named(snapshot, given.supplier))
    if not (given.discount_percent or given.lift):
        raise BadRequest(
            f"Give the promotion its {argument('promotion.discount_percent')}, or the "
            f"{argument('promotion.lift')} that you expect."
        )
    if given.discount_percent and given.discount_percent < 1:
        raise BadRequest(f"Give the discount in percent: {100 * given.discount_percent:g}, for example.")
    known = {fold(name): name for name in categories(snapshot)}
    if given.category and fold(given.category) not in known:
        raise BadRequest(no_such("category", given.category, known.values()))
    rows = products_or_style(snapshot, given.sku) if given.sku else ()
    return Event(
        *(0, "promotion", *days, "", known.get(fold(given.category or ""), ""), one_line(given.sku or "")),
        tuple((row.key, row.sku, row.name) for row in rows),
        given.discount_percent,
        given.lift,
    )


def _in_words(event: Event) -> str:
    return (
        f"the {event.kind} of {event.about}, {event.start} through {date.fromisoformat(event.end) - ONE_DAY}"
    )
