"""A dimension's groups in one shop. Group 0 is always "none of them"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.catalog.lookup import products_by_id
from tango_core.domain.countries import country_name
from tango_core.domain.fields import DIMENSIONS, Dimension
from tango_core.domain.measure import inputs_of
from tango_core.domain.records import ProductKind
from tango_core.domain.text import alike
from tango_core.sales.query import Grouping, labels_of
from tango_core.store.bulk import next_id
from tango_core.store.customers import profiles
from tango_core.store.product_arrays import GIFT_CARD, read_texts
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers

_MINUTES = 24 * 60 + 1


class Label(NamedTuple):
    key: str | None
    label: str
    sku: str | None = None
    kind: ProductKind | None = None
    email: str | None = None
    country: str | None = None
    # Of the second grouping.
    then: "Label | None" = None


UNALLOCATED = Label(None, "Costs of no order")


@dataclass
class Groups:
    dimension: Dimension
    grouping: Grouping
    describe: Callable[[Sequence[int]], list[Label]]
    # Groups that count in totals but are never ranked: guests, postage, "no category".
    unranked: Sequence[int] | Numbers = (0,)
    # The group of the costs that belong to no order.
    overheads: int | None = None


def groups_of(snapshot: Snapshot, name: str) -> Groups:
    """For any dimension but the calendar's periods, which are a `Timeline`."""
    dimension = DIMENSIONS[name]
    groups = _BY[dimension.of](snapshot, dimension)
    return (
        groups if snapshot.overheads is None or groups.grouping.column == "day" else _with_overheads(groups)
    )


def _with_overheads(groups: Groups) -> Groups:
    last = groups.grouping.size

    def describe(some: Sequence[int]) -> list[Label]:
        labels = iter(groups.describe([group for group in some if group != last]))
        return [UNALLOCATED if group == last else next(labels) for group in some]

    grouping = groups.grouping._replace(size=last + 1)
    return Groups(groups.dimension, grouping, describe, np.append(groups.unranked, last), overheads=last)


def _by_product(snapshot: Snapshot, dimension: Dimension) -> Groups:
    def describe(groups: Sequence[int]) -> list[Label]:
        found = products_by_id(snapshot, groups)
        labels = {number: Label(row.key, row.name, row.sku, row.kind) for number, row in found.items()}
        return [labels.get(group, Label(None, "No product")) for group in groups]

    facts = snapshot.products
    grouping = Grouping(len(facts.kind), "item", facts.product_of_item)
    return Groups(dimension, grouping, describe, np.flatnonzero(facts.is_goods == 0))


def _by_customer(snapshot: Snapshot, dimension: Dimension) -> Groups:
    def describe(groups: Sequence[int]) -> list[Label]:
        labels = {
            number: Label(
                each.key,
                each.name,
                email=snapshot.shown_email(each.email),
                country=each.country and country_name(each.country),
            )
            for number, each in profiles(snapshot.connection, groups).items()
        }
        return [labels.get(group, Label(None, "Guests")) for group in groups]

    return Groups(dimension, Grouping(next_id(snapshot.connection, customers), "customer"), describe)


def _by_item_text(snapshot: Snapshot, dimension: Dimension) -> Groups:
    products = snapshot.products
    texts, of_product, of_item, sets = read_texts(
        snapshot.connection, dimension.name, products.product_of_item
    )
    describe = partial(_labels, dimension, texts)
    if sets:
        each_items = [sets[place] for place in of_item.tolist()]
        starts = np.cumsum([0, *map(len, each_items)])
        return Groups(dimension, Grouping(len(texts), "item", np.concatenate(each_items), starts), describe)
    # A family is ranked if it has goods, and anything else unless it has only gift cards.
    is_ranked = products.is_goods if dimension.name == "product_family" else products.kind != GIFT_CARD
    ranked, held = (np.bincount(of_product, weights, len(texts)) for weights in (is_ranked, None))
    unranked = np.union1d([0], np.flatnonzero((ranked == 0) & (held > 0)))
    return Groups(dimension, Grouping(len(texts), "item", of_item), describe, unranked)


def _by_order_text(snapshot: Snapshot, dimension: Dimension) -> Groups:
    numbered = labels_of(snapshot.connection, dimension.name)
    texts, places = alike(list(numbered.values()))
    groups = np.zeros(max(numbered) + 1, np.int64)
    groups[list(numbered)] = places
    return Groups(dimension, Grouping(len(texts), dimension.name, groups), partial(_labels, dimension, texts))


def _by_choice(snapshot: Snapshot, dimension: Dimension) -> Groups:
    assert dimension.formula
    values = np.arange(max((snapshot.extent.last_day or 0) + 1, _MINUTES))
    groups = np.minimum(dimension.formula(values) + 1, len(dimension.keys))
    grouping = Grouping(len(dimension.keys) + 1, inputs_of(dimension.formula)[0], groups)
    return Groups(dimension, grouping, partial(_labels, dimension, ["", *dimension.keys]))


def _labels(dimension: Dimension, texts: Sequence[str], groups: Sequence[int]) -> list[Label]:
    def label(text: str) -> Label:
        if not text:
            return Label(
                None, "Guests" if dimension.name == "customer_type" else f"No {dimension.title.lower()}"
            )
        return Label(text, country_name(text) if dimension.name == "country" else text)

    return [label(texts[group]) for group in groups]


_BY = {
    "product": _by_product,
    "customer": _by_customer,
    "item": _by_item_text,
    "order": _by_order_text,
    "choice": _by_choice,
}
