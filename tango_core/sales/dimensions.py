"""The things that sales can be grouped by, time aside. Group 0 is always "none of them"."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tango_core.catalog.lookup import products_by_id
from tango_core.domain.countries import country_name
from tango_core.domain.records import ProductKind
from tango_core.store.bulk import next_id
from tango_core.store.customers import profiles
from tango_core.store.ledger.columns import GIFT_CARD, LABELS, Numbers
from tango_core.store.ledger.labels import labels_of
from tango_core.store.ledger.tally import Grouping
from tango_core.store.product_arrays import alike
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customers, products

PRODUCT_COLUMNS = {
    "product_family": products.c.family,
    "category": products.c.category,
    "vendor": products.c.vendor,
}


class Label(NamedTuple):
    key: str | None
    label: str
    sku: str | None = None
    kind: ProductKind | None = None
    email: str | None = None
    country: str | None = None


class Dimension(NamedTuple):
    grouping: Grouping
    describe: Callable[[Sequence[int]], list[Label]]
    # Groups that count in totals but are never ranked: guests, postage, "no category".
    unranked: Sequence[int] | Numbers = (0,)


def dimension(snapshot: Snapshot, name: str) -> Dimension:
    if name in PRODUCT_COLUMNS:
        return _by_product_column(snapshot, name)
    if name in LABELS:
        return _by_label(snapshot, name)
    return _by_product(snapshot) if name == "product" else _by_customer(snapshot)


def _by_product(snapshot: Snapshot) -> Dimension:
    def describe(groups: Sequence[int]) -> list[Label]:
        found = products_by_id(snapshot, groups)
        labels = {number: Label(row.key, row.name, row.sku, row.kind) for number, row in found.items()}
        return [labels.get(group, Label(None, "No product")) for group in groups]

    facts = snapshot.products
    grouping = Grouping(len(facts.is_goods), "item", facts.product_of_item)
    return Dimension(grouping, describe, np.flatnonzero(facts.is_goods == 0))


def _by_customer(snapshot: Snapshot) -> Dimension:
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

    return Dimension(Grouping(next_id(snapshot.connection, customers), "customer"), describe)


def _by_product_column(snapshot: Snapshot, name: str) -> Dimension:
    column = PRODUCT_COLUMNS[name]

    def describe(groups: Sequence[int]) -> list[Label]:
        found = products_by_id(snapshot, groups)
        return _labels(name, {number: getattr(row, column.name) for number, row in found.items()}, groups)

    group_of_product: Numbers = getattr(snapshot.products, column.name)
    by_name = Dimension(
        Grouping(len(group_of_product), "item", snapshot.of_items(group_of_product)), describe
    )
    if name != "product_family":
        gift_cards = np.bincount(group_of_product, snapshot.products.kind == GIFT_CARD)
        only_gift_cards = (gift_cards > 0) & (gift_cards == np.bincount(group_of_product))
        return by_name._replace(unranked=np.union1d([0], np.flatnonzero(only_gift_cards)))
    goods = np.bincount(group_of_product, snapshot.products.is_goods, len(group_of_product))
    return by_name._replace(unranked=np.flatnonzero(goods == 0))


def _by_label(snapshot: Snapshot, name: str) -> Dimension:
    texts = labels_of(snapshot.connection, name)
    groups = np.array(alike([texts.get(number, "") for number in range(max(texts) + 1)]))
    return Dimension(Grouping(len(groups), name, groups), partial(_labels, name, texts))


def _labels(name: str, texts: Mapping[int, str], groups: Sequence[int]) -> list[Label]:
    def label(text: str | None) -> Label:
        if not text:
            return Label(None, f"No {name.replace('_', ' ')}")
        return Label(text, country_name(text) if name == "country" else text)

    return [label(texts.get(group)) for group in groups]
