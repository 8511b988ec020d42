"""The things that sales can be grouped by, time aside. Group 0 is always "none of them"."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import select

from tango_core.catalog.lookup import ids_where, products_by_id
from tango_core.catalog.stock import IS_GOODS
from tango_core.domain.countries import country_name
from tango_core.domain.records import ProductKind
from tango_core.domain.text import fold
from tango_core.store.bulk import fetch_rows, next_id
from tango_core.store.customers import profiles
from tango_core.store.ledger.columns import LABELS, Numbers
from tango_core.store.ledger.labels import labels_of
from tango_core.store.ledger.tally import Grouping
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

    grouping = Grouping(next_id(snapshot.connection, products), "item", snapshot.product_of_item)
    return Dimension(grouping, describe, np.append(ids_where(snapshot, ~IS_GOODS), 0))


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
    texts = fetch_rows(snapshot.connection, select(PRODUCT_COLUMNS[name]).order_by(products.c.id))
    spellings, group_of_product = _merged(["", *(row[0] for row in texts)])
    grouping = Grouping(len(spellings), "item", group_of_product.take(snapshot.product_of_item))
    by_name = Dimension(grouping, _describer(name, spellings))
    if name != "product_family":
        return by_name
    with_goods = group_of_product.take(ids_where(snapshot, IS_GOODS))
    return by_name._replace(unranked=np.setdiff1d(np.arange(len(spellings)), with_goods))


def _by_label(snapshot: Snapshot, name: str) -> Dimension:
    texts = labels_of(snapshot.connection, name)
    spellings, groups = _merged(texts.get(number, "") for number in range(max(texts) + 1))
    return Dimension(Grouping(len(spellings), name, groups), _describer(name, spellings))


def _merged(texts: Iterable[str]) -> tuple[list[str], Numbers]:
    """One spelling for each group of texts that differ only in case or accents, and each text's group."""
    texts = list(texts)
    groups: dict[str, int] = {}
    spellings: list[str] = []
    group_of_text = {}
    for text in sorted(set(texts)):
        group_of_text[text] = groups.setdefault(fold(text), len(groups))
        if len(groups) > len(spellings):
            spellings.append(text)
    return spellings, np.fromiter(map(group_of_text.__getitem__, texts), np.int64, len(texts))


def _describer(name: str, spellings: list[str]) -> Callable[[Sequence[int]], list[Label]]:
    def label(text: str) -> Label:
        if not text:
            return Label(None, f"No {name.replace('_', ' ')}")
        return Label(text, country_name(text) if name == "country" else text)

    return lambda groups: [label(spellings[group]) for group in groups]
