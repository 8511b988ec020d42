"""Adds to an order what another document shows to have happened to it, counting each return once."""

from collections import defaultdict
from collections.abc import Mapping
from math import inf

from tango_core.domain.money import micros_per_minor
from tango_core.domain.outlines import Goods
from tango_core.domain.quantities import exact
from tango_core.domain.records import Item
from tango_core.store.documents import Document
from tango_core.store.order_story import CHARGES, FIGURES, Cells, Event, Story

Items = Mapping[int, Item]


def with_later_events(synced: Document, exported: Document, items: Items) -> Document:
    """An export may show what a sync missed, as after the API has hidden the order."""
    story, seen = Story(synced), Story(exported)
    order = story.order
    order["change_id"] = seen.order["change_id"]
    is_newer = seen.order["updated_at"] > order["updated_at"]
    is_shipped = (order["status"], seen.order["status"]) == ("pending", "shipped") and is_newer
    fulfilments = synced.fulfilments
    if is_shipped or (seen.order["status"] == "cancelled" and order["status"] != "cancelled"):
        order |= {name: seen.order[name] for name in ("status", "cancelled_at")}
        order["updated_at"] = max(order["updated_at"], seen.order["updated_at"])
        fulfilments = exported.fulfilments
    if seen.refunded > story.refunded:
        order["payment_status"] = seen.order["payment_status"]
        add_refunds(story, [seen], items)
    return story.document()._replace(fulfilments=fulfilments)


def add_refunds(story: Story, copies: list[Story], items: Items) -> None:
    """What copies of the order, or the payments for it, have refunded beyond the order's own refunds."""
    if not copies or (more := sum(copy.refunded for copy in copies) - story.refunded) <= 0:
        return
    dated = [(each.refund["at"], each.refund["day"]) for copy in copies for each in copy.events]
    at, day = max(dated, default=("", 0))
    is_marked = all(copy.order["payment_status"] == "refunded" for copy in copies)
    whole = story.refunded_later + more >= story.order["total"] or (
        is_marked and story.order["platform"] == copies[0].order["platform"]
    )
    story.add_refund(more, at, day if at else story.order["day"], whole, items)


def with_the_rest(stored: Document, rest: Document) -> Document:
    """An order whose rows were split between two files. What both repeat of its charges counts once."""
    story, more = Story(stored), Story(rest)
    story.lines += more.lines
    story.order["total"] += more.order["total"]
    for name in CHARGES:
        if story.order[name] == more.order[name]:
            story.order["total"] -= more.order[name]
        else:
            story.order[name] += more.order[name]
    story.order |= {"change_id": more.order["change_id"], "fingerprint": 0}
    return story.document()


def keep_later_lines(new: Document, old: Document, after: int, items: Items) -> Document:
    """A file that ends on the day `after` cannot know of later returns, so it does not erase them."""
    story, earlier = Story(new), Story(old).later_lines
    if len(story.later_lines) >= len(earlier):
        return new
    for event in earlier:
        if event.line and event.refund["day"] > after:
            line = _named_as_sold(event.with_figures(), story, items)
            _take_from_refunds(story, line)
            story.add_line(line, event.refund["at"], event.refund["day"])
    return story.document()


def add_returns(story: Story, later: Story, items: Items) -> None:
    """`later` is a return or an exchange of the order, from a file of its own."""
    own = later.order["placed_at"], later.order["day"]
    # Rows that repeat the sale under the status refunded are its return.
    is_repeat = all(line["units"] > 0 for line in later.lines)
    lines = [(_turned(line) if is_repeat else line, *own) for line in later.lines]
    lines += [(each.with_figures(), each.refund["at"], each.refund["day"]) for each in later.later_lines]
    lines = [(_named_as_sold(line, story, items), at, day) for line, at, day in lines]
    known, is_news = _known_units(story), False
    for line, at, day in lines:
        line = _priced_as_sold(line, story) if not later.order["priced"] else line
        units = abs(line["units"])
        for key in ((line["item_id"], day, line["units"] < 0), (line["item_id"], None, line["units"] < 0)):
            taken = min(known[key], units)
            known[key], units = known[key] - taken, exact(units - taken)
        if units := min(units, _returnable(story, line)):
            line = _part_of(line, units)
            _take_from_refunds(story, line)
            story.add_line(line if story.order["priced"] else line | dict.fromkeys(FIGURES[1:], 0), at, day)
            is_news = True
    if is_news and story.order["priced"]:
        charges = {name: -later.order[name] if is_repeat else later.order[name] for name in CHARGES}
        _take_charges_from_refunds(story, charges)
        story.add_charges(charges, *own)


def _named_as_sold(line: Cells, story: Story, items: Items) -> Cells:
    """Another file may spell its item otherwise."""
    sold = [*story.lines, *map(Event.with_figures, story.later_lines)]
    id_of = {items[each["item_id"]]: each["item_id"] for each in sold}
    found = Goods(id_of).find(items[line["item_id"]])
    return line | {"item_id": id_of[found]} if found else line


def _turned(line: Cells) -> Cells:
    back = {
        "quantity": -line["quantity"],
        "units": -line["units"],
        "returns": line["gross"] - line["discounts"],
    }
    return line | back | {"gross": 0, "discounts": 0}


def _part_of(line: Cells, units: float) -> Cells:
    share = units / abs(line["units"])
    amounts = {name: round(line[name] * share) for name in FIGURES[1:]}
    return line | amounts | {name: exact(line[name] * share) for name in ("quantity", "units")}


def _priced_as_sold(line: Cells, story: Story) -> Cells:
    """A sheet of returns may have no prices."""
    for sold in story.lines:
        if sold["item_id"] == line["item_id"] and sold["units"] > 0 > line["units"] and story.order["priced"]:
            each = (sold["gross"] - sold["discounts"]) / sold["units"]
            price = round(each * micros_per_minor(story.order["currency"]))
            return line | {"unit_price": price, "returns": round(-each * line["units"])}
    return line


def _known_units(story: Story) -> defaultdict[tuple[int, int | None, bool], float]:
    """By item, day and whether they came back. A platform's own return matches on any day."""
    known: defaultdict[tuple[int, int | None, bool], float] = defaultdict(int)
    for line in story.lines:
        known[line["item_id"], story.order["day"], True] -= min(line["units"], 0)
    for event in story.events:
        for each in event.moved if event.refund["itemised"] and event.refund["at"] else ():
            day = event.refund["day"] if event.line else None
            known[each["item_id"], day, each["units"] < 0] += abs(each["units"])
    return known


def _returnable(story: Story, line: Cells) -> float:
    """A return of all that was sold takes the rest. With none left, it is an earlier one, dated otherwise."""
    figures = [*story.lines, *(event.moved[0] for event in story.later_lines)]
    own = [each for each in figures if each["item_id"] == line["item_id"]]
    worth = sum(each["gross"] - each["discounts"] - each["returns"] for each in own)
    sold, left = sum(max(each["units"], 0) for each in own), exact(sum(each["units"] for each in own))
    is_all_back = line["units"] < 0 < sold and left <= 0 and worth <= 0
    return max(left, 0) if is_all_back or (-line["units"] == sold and left > 0) else inf


def _take_from_refunds(story: Story, line: Cells) -> None:
    """A refund with no day or no lines already holds the money for this return, and keeps the rest."""
    money, units = line["returns"], max(-line["units"], 0)
    for event in _vague_refunds(story):
        for each in sorted(event.moved, key=lambda each: each["item_id"] != line["item_id"]):
            if each["item_id"] == line["item_id"]:
                back = min(units, -each["units"])
                units, each["units"] = exact(units - back), exact(each["units"] + back)
            elif event.refund["itemised"]:
                continue
            taken = min(money, each["returns"])
            money, each["returns"] = money - taken, each["returns"] - taken
            event.refund["amount"] -= taken
        _drop_if_empty(story, event)


def _take_charges_from_refunds(story: Story, charges: Cells) -> None:
    for name, amount in charges.items():
        for event in _vague_refunds(story):
            taken = max(min(-amount, -event.refund[name]), 0)
            amount += taken
            event.refund[name] += taken
            event.refund["amount"] -= taken
            _drop_if_empty(story, event)


def _vague_refunds(story: Story) -> list[Event]:
    return [each for each in story.events if not (each.refund["itemised"] and each.refund["at"])]


def _drop_if_empty(story: Story, event: Event) -> None:
    if not event.refund["amount"] and not any(each["units"] for each in event.moved):
        story.events.remove(event)
