"""A period's revenue and its best customers, products and categories."""

from collections.abc import Iterable, Iterator
from typing import Literal

from tango_core.analytics.models import (
    Data,
    Meta,
    Revenue,
    Row,
    TopCategory,
    TopCustomer,
    TopFiveQuery,
    TopThreeQuery,
)
from tango_core.domain.pages import Pager
from tango_core.domain.periods import Period
from tango_core.domain.replies import PeriodQuery
from tango_core.sales.caveats import FOR_NOTES, coverage_notes, figure_notes, left_out_notes, refund_notes
from tango_core.sales.leaders import Leaders, leaders
from tango_core.sales.metrics import best_seller, best_sellers
from tango_core.sales.models.metrics import BestSeller
from tango_core.sales.periods import covered
from tango_core.sales.query import Selection, totals_of
from tango_core.store.snapshot import Snapshot


def revenue(snapshot: Snapshot, query: PeriodQuery) -> Data[Revenue]:
    totals = totals_of(
        snapshot,
        Selection(query.dates),
        [*FOR_NOTES, "orders", "total_sales", "gross_sales", "discounts", "gift_card_sales"],
    )
    row = Revenue(
        revenue=totals.shown("net_sales"),
        orders=totals["orders"],
        gross_sales=totals.shown("gross_sales"),
        discounts=totals.shown("discounts"),
        returns=totals.shown("returns"),
        total_sales=totals.shown("total_sales"),
        gift_card_sales=totals.shown("gift_card_sales"),
    )
    header = snapshot.header(coverage_notes(snapshot, query.dates), figure_notes(snapshot, totals))
    meta = Meta(**header, count=1, total_matches=1, next_cursor=None, period=covered(snapshot, query.dates))
    return Data[Revenue](data=[row], meta=meta)


def top_customers(
    snapshot: Snapshot, query: TopFiveQuery, by: Literal["spend", "orders"]
) -> Data[TopCustomer]:
    pager = snapshot.pager(query)
    measures = ("net_sales", "orders") if by == "spend" else ("orders", "net_sales")
    top = leaders(snapshot, Selection(query.dates), "customer", measures, pager.window)
    rows = (
        TopCustomer(
            customer_id=label.key or "",
            name=label.label,
            email=label.email,
            country=label.country or None,
            orders=totals["orders"],
            spend=totals.shown("net_sales"),
        )
        for label, totals in top.rows
    )
    return _ranking(Data[TopCustomer], snapshot, query.dates, pager, rows, top, "Guests")


def top_products(snapshot: Snapshot, query: TopFiveQuery) -> Data[BestSeller]:
    pager = snapshot.pager(query)
    top = best_sellers(snapshot, Selection(query.dates), pager.window)
    rows = (best_seller(snapshot, *row) for row in top.rows)
    return _ranking(Data[BestSeller], snapshot, query.dates, pager, rows, top, "Postage, fees and tips")


def top_categories(snapshot: Snapshot, query: TopThreeQuery) -> Data[TopCategory]:
    pager = snapshot.pager(query)
    top = leaders(snapshot, Selection(query.dates), "category", ("net_sales", "units"), pager.window)
    rows = (
        TopCategory(category=label.label, revenue=totals.shown("net_sales"), units_sold=totals["units"])
        for label, totals in top.rows
    )
    return _ranking(Data[TopCategory], snapshot, query.dates, pager, rows, top, "Products without a category")


def _ranking(
    reply: type[Data[Row]],
    snapshot: Snapshot,
    period: Period,
    pager: Pager,
    rows: Iterable[Row],
    top: Leaders,
    unranked: str,
) -> Data[Row]:
    def notes() -> Iterator[str]:
        yield from coverage_notes(snapshot, period)
        yield from left_out_notes(snapshot, snapshot.extent.foreign_currency, snapshot.extent.unpriced)
        yield from refund_notes(snapshot)
        if top.unranked_net:
            yield f"{unranked} are not ranked: {snapshot.priced(top.unranked_net)} of net sales."
        if top.tied_beyond:
            yield f"{top.tied_beyond:,} more are tied with the last row and are not shown."

    page, paging = pager.take(rows, top.total_matches)
    return reply(
        data=page,
        meta=Meta(**snapshot.header(notes(), pager.notes), **paging, period=covered(snapshot, period)),
    )
