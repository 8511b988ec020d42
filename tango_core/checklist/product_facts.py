"""The products that sell and lack a cost, a stock count or a lead time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tango_core.catalog.lookup import ProductRow
from tango_core.changes.models import MAX_UPDATES
from tango_core.checklist.models import Lacking, Missing, ProductFact, Progress
from tango_core.domain.money import from_micros
from tango_core.domain.periods import Period
from tango_core.domain.sizes import size_order
from tango_core.domain.text import fold
from tango_core.planning.outlook import Outlook
from tango_core.planning.purchases.lead_times import ASSUMED_LEAD_DAYS, LeadTimes
from tango_core.profit.gaps import share_of
from tango_core.sales.query import Grouping, Selection, add_up
from tango_core.store.product_arrays import read_cost_arrays
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import supplier_of

_NO_COST = "Profit is unknown for these sales, and the buy list cannot price them."
_ESTIMATED = "A rule estimates the cost. The buy list needs the real one to price an order."
_NO_RULE = "The whole profit is unknown while any sale lacks a cost. A rule stands in until each has its own."
_NO_STOCK = "Left out of the buy list, and of what is about to run out."
_NO_LEAD_TIME = f"The buy list assumes that delivery takes {ASSUMED_LEAD_DAYS} days."


class Gap(NamedTuple):
    """By product id."""

    lacking: set[int]
    # Those whose sales it concerns, which include the bundles that hold them.
    sold_as: set[int]


class Part(NamedTuple):
    progress: Progress
    missing: list[Missing]


class ProductFacts:
    def __init__(self, snapshot: Snapshot, period: Period) -> None:
        self._snapshot = snapshot
        outlook = Outlook(snapshot)
        self._rows = {row.id: row for row in outlook.rows}
        self._styles = defaultdict(list)
        for row in self._rows.values():
            self._styles[row.style].append(row)
        by_product = Grouping(len(snapshot.products.kind), "item", snapshot.products.product_of_item)
        sums = add_up(
            snapshot, Selection(period), ("net_sales", "units_sold", "lines_without_cost"), by_product
        )
        needs = read_cost_arrays(snapshot.connection)
        self._has_prices = sums.total().shown("net_sales") is not None
        self._sales, self._units = sums["net_sales"].tolist(), sums["units_sold"].tolist()
        self._costless = _ids(sums["lines_without_cost"] > 0)
        has_sold = (sums["units_sold"] > 0) | (sums["net_sales"] != 0)
        self._need_cost = _ids(has_sold & (needs.needs_cost > 0)) | self._costless
        # Those that the plan would buy. What is never shipped needs no stock.
        live = _ids(outlook.is_live & (snapshot.products.is_goods > 0) & (needs.ships > 0))
        self._selling = {at for at in live if self._rows[at].status == "active"}

    @property
    def costs_are_estimated(self) -> bool:
        return not self._costless and any(self._rows[at].cost is None for at in self._need_cost)

    def costs(self) -> Part:
        without = {at for at in self._need_cost if self._rows[at].cost is None}
        missing = []
        if self._costless:
            rule = Missing(
                fact="cost",
                name="Estimate every missing cost",
                sales=self._sales_of(range(len(self._sales))),
                consequence=_NO_RULE,
                product_count=len(self._costless),
                rule="goods",
            )
            missing.append(rule)
        for gap in self._gaps(without, lambda row: row.cost is None, _style).values():
            if gap.sold_as & self._costless:
                missing.append(self._of_style("cost", gap, _NO_COST, lambda row: row.cost is None))
            elif gap.sold_as & self._selling:
                missing.append(self._of_style("cost", gap, _ESTIMATED, lambda row: row.cost is None))
        return Part(self._progress("cost", without, self._need_cost, missing), missing)

    def stock(self) -> Part:
        gaps = self._gaps(self._selling, lambda row: row.stock is None, _style).values()
        missing = [self._of_style("stock", gap, _NO_STOCK) for gap in gaps]
        return Part(self._progress("stock", _sold_as(gaps), self._selling, missing), missing)

    def lead_times(self) -> Part:
        """Only what has a count is planned."""
        times = LeadTimes(self._snapshot)
        planned = {at for at in self._selling if any(row.stock is not None for row in self._parts(at))}
        gaps = self._gaps(
            planned,
            lambda row: row.stock is not None and times.known(row) is None,
            lambda row: fold(supplier_of(row)),
        ).values()
        missing = [self._of_suppliers(gap) for gap in gaps]
        # Some shops put each style's name where the vendor's belongs, and so have a hundred suppliers.
        if len(gaps) > 1:
            every = Gap({at for gap in gaps for at in gap.lacking}, _sold_as(gaps))
            missing.insert(0, self._of_suppliers(every, "One for every supplier without one"))
        return Part(self._progress("lead_time", _sold_as(gaps), planned, missing), missing)

    def _gaps(
        self, sold: set[int], lacks: Callable[[ProductRow], bool], group: Callable[[ProductRow], object]
    ) -> dict[object, Gap]:
        """Those with the most units first, which stays their order in a shop without prices."""
        gaps: defaultdict[object, Gap] = defaultdict(lambda: Gap(set(), set()))
        for at in sorted(sold):
            for row in filter(lacks, self._parts(at)):
                gaps[group(row)].lacking.add(row.id)
                gaps[group(row)].sold_as.add(at)
        return dict(sorted(gaps.items(), key=lambda each: -sum(self._units[at] for at in each[1].sold_as)))

    def _parts(self, at: int) -> list[ProductRow]:
        """A bundle takes its cost and its stock from its components."""
        return [self._rows[part] for part, _ in self._rows[at].components or [(at, 1)]]

    def _of_style(
        self,
        fact: ProductFact,
        gap: Gap,
        consequence: str,
        also: Callable[[ProductRow], bool] = lambda _row: False,
    ) -> Missing:
        """`also` chooses those of the style's unsold sizes that the same edit should cover."""
        first = self._rows[min(gap.lacking)]
        sizes = self._styles[first.style] if first.style else [first]
        rows = [row for row in sizes if row.id in gap.lacking or (also(row) and not row.components)]
        rows.sort(key=lambda row: (size_order(row.size), row.name))
        return Missing(
            fact=fact,
            name=first.style if len(rows) > 1 else first.name,
            sales=self._sales_of(gap.sold_as),
            consequence=consequence,
            product_count=len(rows),
            products=list(_lacking(rows)),
        )

    def _of_suppliers(self, gap: Gap, name: str = "") -> Missing:
        rows = [self._rows[at] for at in sorted(gap.lacking, key=lambda at: (-self._sales[at], at))]
        suppliers = {fold(supplier): supplier for row in rows if (supplier := supplier_of(row))}
        return Missing(
            fact="lead_time",
            name=name or supplier_of(rows[0]) or "Products with no supplier",
            sales=self._sales_of(gap.sold_as),
            consequence=_NO_LEAD_TIME,
            product_count=len(rows),
            suppliers=list(suppliers.values())[:MAX_UPDATES],
            products=list(_lacking([row for row in rows if not supplier_of(row)])),
        )

    def _sales_of(self, ids: Iterable[int]) -> float | None:
        return self._snapshot.money(sum(self._sales[at] for at in ids)) if self._has_prices else None

    def _progress(
        self, fact: ProductFact, without: set[int], needing: set[int], missing: Collection[Missing]
    ) -> Progress:
        """A product with more returns than sales counts as nothing, or the share could pass 100%."""
        lacking, whole = (sum(max(self._sales[at], 0) for at in ids) for ids in (without, needing))
        # Nor is it 100% while a row is left, however little that has sold.
        lacking = max(lacking, 1) if missing else lacking
        known = share_of(max(whole - lacking, 0), whole) if self._has_prices else None
        return Progress(fact=fact, known_percent=known, is_complete=not missing)


def _ids(flags: np.ndarray) -> set[int]:
    return set(np.flatnonzero(flags).tolist()) - {0}


def _style(row: ProductRow) -> object:
    return row.style or row.id


def _sold_as(gaps: Iterable[Gap]) -> set[int]:
    return {at for gap in gaps for at in gap.sold_as}


def _lacking(rows: list[ProductRow]) -> Iterator[Lacking]:
    for row in rows[:MAX_UPDATES]:
        yield Lacking(product_id=row.key, name=row.name, size=row.size, price=from_micros(row.price))
