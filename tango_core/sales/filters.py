"""Turns a question's filters and conditions into a selection from the ledger."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import select

from tango_core.accounts.coded import Flags
from tango_core.catalog.lookup import no_such, products_named, sharing_notes
from tango_core.domain.advice import FIND_ORDERS
from tango_core.domain.countries import country_code, country_name
from tango_core.domain.errors import BadRequest
from tango_core.domain.fields import DIMENSIONS, MEASURES, Dimension
from tango_core.domain.periods import Period
from tango_core.domain.text import fold, some_of
from tango_core.sales.groups import Groups
from tango_core.sales.models.report import Condition, SalesFilters, SalesQuery
from tango_core.sales.query import Selection, Sums
from tango_core.sales.timeline import groups_during
from tango_core.store.bulk import fetch_rows
from tango_core.store.customers import customers_named
from tango_core.store.expressions import Position
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import orders, products

BY_LINE = (
    "Only the matching lines of each order count, with their share of its discount, shipping and tax. "
    "An order counts once in each group it has a line in."
)
_COMPARISONS = {"gte": np.greater_equal, "lte": np.less_equal}


class Filtered:
    def __init__(
        self, snapshot: Snapshot, where: Sequence[Condition], query: SalesQuery | None = None
    ) -> None:
        """`query` has the filters that are arguments of their own."""
        self._snapshot = snapshot
        self.notes: list[str] = []
        self.echo = SalesFilters(**{name: getattr(query, name, None) for name in SalesFilters.model_fields})
        self.on_rows = [each for each in where if each.field in MEASURES]
        for each in self.on_rows:
            check_known(snapshot, each.field)
        self._masks: dict[str, Flags] = {}
        # By dimension, the groups that may have a row.
        self.allowed: dict[str, Flags] = {}
        for name, text in self.echo:
            if text:
                self._add(Condition(field=name, op="in", values=[text]), must_be_known=False)
        for condition in where:
            if condition.field in DIMENSIONS:
                self._add(condition, must_be_known=True)
        if "item" in self._masks:
            self.notes.append(BY_LINE)

    def during(self, period: Period) -> Selection:
        return Selection(period, self._masks)

    def passes(self, sums: Sums) -> Flags:
        """Whether each cell meets the conditions on measures, by its figures as they are shown."""
        tests = [
            _COMPARISONS[each.op](sums.values_of(each.field, as_shown=True), float(each.values[0]))
            for each in self.on_rows
        ]
        return np.asarray(np.all(tests, axis=0))

    def _add(self, condition: Condition, must_be_known: bool) -> None:
        groups = groups_during(self._snapshot, condition.field, Period())
        size, column, group_of, starts = groups.grouping
        if must_be_known and groups.dimension.given_by and not self._has_any(groups):
            raise BadRequest(lacking(groups.dimension))
        chosen = np.zeros(size, np.bool_)
        chosen[0] = "" in condition.values
        chosen[self._matching(groups, [*filter(None, condition.values)], condition.op == "contains")] = True
        mask = chosen if group_of is None else chosen.take(group_of)
        if starts is not None:
            mask = np.logical_or.reduceat(mask, starts[:-1])
        if condition.op == "not_in":
            chosen, mask = ~chosen, ~mask
        self._masks[column] = self._masks.get(column, True) & mask
        self.allowed[condition.field] = self.allowed.get(condition.field, True) & chosen

    def _has_any(self, groups: Groups) -> bool:
        if groups.dimension.name == "hour":
            return self._snapshot.extent.timed > 0
        of_values = groups.grouping.groups
        return (groups.overheads or groups.grouping.size) > 1 and (of_values is None or bool(of_values.any()))

    def _matching(self, groups: Groups, texts: list[str], in_part: bool) -> list[int]:
        dimension = groups.dimension
        if look_up := {"product": self._products, "customer": self._customers}.get(dimension.of):
            return [group for text in texts for group in look_up(text, in_part)]
        labels = groups.describe(range(1, groups.overheads or groups.grouping.size))
        spellings = [{fold(label.key or ""), fold(label.label)} for label in labels]
        found, missing = [], []
        for text in texts:
            wanted = fold(text) if in_part else _as_key(dimension, text)
            fitting = [
                group
                for group, its in enumerate(spellings, 1)
                if wanted in its or (in_part and any(wanted in each for each in its))
            ]
            found += fitting
            missing += [] if fitting else [text]
        if missing:
            known = [label.label if dimension.name == "country" else label.key or "" for label in labels]
            title = dimension.title.lower()
            # A misspelt key would read as no sales.
            if not in_part and (wrong := [text for text in missing if _is_no_key(dimension, text, known)]):
                choices = some_of(dimension.keys or known[::-1], 8)
                raise BadRequest(f"'{wrong[0]}' is no {title}. Give a key: {choices}.")
            self.notes.append(no_such(title, some_of(missing), sorted(known)))
        return found

    def _products(self, text: str, in_part: bool) -> Collection[int]:
        if not in_part:
            found = products_named(self._snapshot, text)
            self.notes += sharing_notes(text, found)
            return [row.id for row in found]
        wanted = fold(text)
        named = fetch_rows(self._snapshot.connection, select(products.c.id, products.c.name, products.c.sku))
        ids = [number for number, *names in named if any(wanted in fold(name) for name in names)]
        self.notes += [] if ids else [f"No product's name or SKU contains '{text}', so nothing matches."]
        return ids

    def _customers(self, text: str, in_part: bool) -> Collection[int]:
        connection = self._snapshot.connection
        named = select(orders.c.customer_id).where(
            Position(orders.c.buyer_search, fold(text)) > 0, orders.c.customer_id > 0
        )
        found = connection.scalars(named.distinct()).all() if in_part else customers_named(connection, text)
        if not found:
            self.notes.append(
                f"No customer has that id, email or whole name. {FIND_ORDERS} takes part of a name."
            )
        elif len(found) > 1 and not in_part:
            self.notes.append(f"{len(found):,} customers have that name, and all count. An id picks one.")
        return found


NO_MARKDOWNS = (
    "Markdowns are unknown, as no order has a compare-at price. Shopify's orders export gives it, as does a "
    "table with a `compare_at_price` column."
)


def lacking(dimension: Dimension) -> str:
    table = f"a table with a `{'time' if dimension.name == 'hour' else dimension.name}` column"
    return (
        f"These sales have no {dimension.title.lower()}. To get it, import {dimension.given_by} or {table}."
    )


def check_known(snapshot: Snapshot, name: str) -> None:
    """For a measure to sort or choose by."""
    if MEASURES[name].needs in ("has_margin", "lacks_costs") and not snapshot.extent.has_costs:
        raise BadRequest(
            "No product has a cost, so there is no margin to sort or choose by. Import costs first."
        )
    if name == "markdowns" and not snapshot.extent.compare_at_prices:
        raise BadRequest(NO_MARKDOWNS)


def _is_no_key(dimension: Dimension, text: str, known: list[str]) -> bool:
    """Given that the shop has no such group. A period may be one before or after its data."""
    if dimension.of == "period" and known:
        return (
            re.sub(r"\d", "0", fold(text)) != re.sub(r"\d", "0", fold(known[0]))
            or known[0] < text < known[-1]
        )
    return bool(dimension.keys) and _as_key(dimension, text) not in map(fold, dimension.keys)


def _as_key(dimension: Dimension, text: str) -> str:
    if dimension.name == "country":
        return fold(country_name(country_code(text)) or text)
    if dimension.name == "hour":
        return text.removesuffix(":00").removeprefix("0") or "0"
    return fold(text).replace(" ", "_") if dimension.keys else fold(text)
