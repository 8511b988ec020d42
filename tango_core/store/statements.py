"""Makes one order of what a marketplace's statements and its report of orders say of it.

A statement lists money as it moves, so each day's sales and refunds of an order are a document of their own.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, func, select

from tango_core.domain.money import divide
from tango_core.domain.outlines import Goods
from tango_core.domain.periods import day_from
from tango_core.domain.quantities import exact
from tango_core.domain.records import COUNTED_STATUSES, RETURNS, STATEMENT, WITHHELD_TAX, Item
from tango_core.store.bulk import fetch_rows
from tango_core.store.order_story import CHARGES, Cells, Story
from tango_core.store.tables import costs, orders

_IS_POSTED = orders.c.platform.contains(STATEMENT)


def posted_to_orders(connection: Connection) -> Iterator[tuple[int, int]]:
    """The id of each document of a statement that is part of another, and that one's."""
    status = func.coalesce(orders.c.stated_status, orders.c.status)
    rows = select(orders.c.lookup, orders.c.id, orders.c.platform, orders.c.priced, status).where(
        orders.c.lookup.in_(select(orders.c.lookup).where(_IS_POSTED)), status != "duplicate"
    )
    for _, alike in groupby(
        fetch_rows(connection, rows.order_by(orders.c.lookup, orders.c.day)), itemgetter(0)
    ):
        by_platform = defaultdict(list)
        for _, order_id, platform, priced, state in alike:
            # The report of orders leads, unless it had no price yet or the money shows it to be wrong.
            is_a_sale = priced and state in COUNTED_STATUSES
            by_platform[platform.partition(STATEMENT)[0]].append(
                (not is_a_sale, STATEMENT in platform, order_id)
            )
        for documents in by_platform.values():
            (is_no_sale, _, lead), *others = sorted(documents, key=itemgetter(0, 1))
            yield from () if is_no_sale else ((order_id, lead) for *_, order_id in others)


def add_posted(story: Story, posted: Sequence[Story], items: Mapping[int, Item]) -> None:
    posted = sorted(
        (each for each in posted if STATEMENT in each.order["platform"]), key=lambda x: x.order["day"]
    )
    sales = [each for each in posted if RETURNS not in each.order["platform"]]
    for sale in sales:
        story.order["rate"] = story.order["rate"] or sale.order["rate"]
        # A statement has an order in parts where it was shipped in parts.
        if STATEMENT in story.order["platform"]:
            story.lines += sale.lines
            story.order |= {name: story.order[name] + sale.order[name] for name in (*CHARGES, "total")}
    known = {event.refund["day"] for event in story.events}
    for refund in posted:
        if RETURNS in refund.order["platform"] and refund.order["day"] not in known:
            _add_refund(story, refund, items)


def refunds_on_statements(connection: Connection) -> defaultdict[int, Counter[int]]:
    """By order and day, those of statements that list no goods, and so make no documents."""
    listed = select(costs.c.order_id, costs.c.day, costs.c.amount).join(
        orders, orders.c.id == costs.c.order_id
    )
    found = defaultdict[int, Counter[int]](Counter)
    are_refunds = costs.c.category == "refunds", costs.c.currency == orders.c.currency
    for order_id, day, amount in fetch_rows(connection, listed.where(*are_refunds)):
        found[order_id][day] += amount
    return found


def add_paid_back(story: Story, by_day: Mapping[int, int], items: Mapping[int, Item]) -> None:
    known = {event.refund["day"] for event in story.events}
    for day in sorted(by_day.keys() - known):
        left = story.order["total"] - story.refunded_later
        if (amount := min(by_day[day], left)) > 0:
            story.add_refund(amount, f"{day_from(day)}T00:00:00", day, amount == left, items)


def _add_refund(story: Story, refund: Story, items: Mapping[int, Item]) -> None:
    order, when = story.order, (refund.order["placed_at"], refund.order["day"])
    charges = {name: refund.order[name] for name in CHARGES}
    # A statement leaves out the tax that the marketplace withheld, which a report of orders includes.
    if STATEMENT not in order["platform"] and not charges["tax"] and (bare := order["total"] - order["tax"]):
        returned = charges["shipping"] - sum(line["returns"] for line in refund.lines)
        left = order["tax"] + sum(event.refund["tax"] for event in story.events)
        withheld = sum(each["amount"] for each in refund.payments if each["status"] == WITHHELD_TAX)
        charges["tax"] = max(-withheld or divide(order["tax"] * returned, bare), -left)
    if refund.lines and not any(items[line["item_id"]].sku for line in refund.lines):
        amount = refund.order["tax"] - charges["tax"] - refund.order["total"]
        story.add_refund(amount, *when, story.refunded_later + amount >= order["total"], items)
        return
    for line in refund.lines:
        story.add_line(_as_sold(line, story, items), *when)
    story.add_charges(charges, *when)


def _as_sold(line: Cells, story: Story, items: Mapping[int, Item]) -> Cells:
    """A statement gives a quantity also where a little was paid back, and the goods were kept."""
    by_item = {items[each["item_id"]]: each for each in story.lines if each["units"] > 0}
    if not (found := Goods(by_item).find(items[line["item_id"]])):
        return line
    sold = by_item[found]
    each = (sold["gross"] - sold["discounts"]) / sold["units"]
    units = min(-line["units"], (line["returns"] - line["units"]) // each) if each > 0 else -line["units"]
    return line | {"item_id": sold["item_id"], "units": exact(-units)}
