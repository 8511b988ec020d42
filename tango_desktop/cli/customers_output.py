"""Prints the customer report for a terminal, with bars and a grid of cohorts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tango_core import Shop
from tango_core.customers.models import (
    MAX_LISTED,
    Cohorts,
    CustomerQuery,
    CustomerReport,
    Lapsed,
    Overview,
    Pair,
    Value,
)
from tango_core.domain.text import counted
from tango_core.sales.models.report import SalesReportQuery
from tango_desktop.cli.report_answers import NO_DATA, scope_of
from tango_desktop.cli.shortlists import Shortlist, say_what_is_cut
from tango_desktop.display.cohort_grid import cohort_columns
from tango_desktop.display.columns import Column, bars
from tango_desktop.display.formats import money, spaced
from tango_desktop.display.terminal import print_notes, print_table, say, say_answer

_MONTHS = 12
# Of each list, where the report has all its sections.
_FEW = 5
_VALUE: list[Column[Any]] = [
    Column("Customers", "customers", "count"),
    *(Column(counted(months, "month"), f"month{months}", "money") for months in (1, 3, 6, 12)),
    Column("Ads", "acquisition_cost", "money"),
    Column("Payback months", "payback_months", "count"),
]


class _Group(NamedTuple):
    label: str
    customers: int | None
    orders: int | None = None
    net_sales: float | None = None


def print_customers(shop: Shop, query: CustomerQuery, report: CustomerReport, shortlist: Shortlist) -> None:
    say_answer(_answer(query, report), *scope_of(report))
    usual = query.limit if query.section else _FEW
    if report.overview and (report.overview.customers or report.overview.guests.orders):
        _print_groups(report, report.overview)
        _print_best(shop, report, query.limit if shortlist.everything or shortlist.limit else usual)
    if report.cohorts and report.cohorts.rows:
        _print_cohorts(report.cohorts, report.currency, shortlist)
    if report.value and (query.section or shortlist.everything):
        _print_value(report.value, report.currency, Shortlist(shortlist.everything))
    if report.lapsed and report.lapsed.rows:
        _print_lapsed(report.lapsed, shortlist.first(report.lapsed.rows, usual), report.currency)
    if report.bought_together:
        _print_pairs(shortlist.first(report.bought_together, usual))
    if report.value and not (query.section or shortlist.everything):
        say("\n--section value shows what a customer brings in over time.")
    print_notes(report.notes)


def _answer(query: CustomerQuery, report: CustomerReport) -> str:
    if report.period.coverage == "none":
        return NO_DATA
    if overview := report.overview:
        if not overview.customers:
            guests = f"Only guests ordered: {counted(overview.guests.orders, 'order')}."
            return guests if overview.guests.orders else "Nobody ordered in these days."
        again = f"{overview.repeat_customers:,} of them ({overview.repeat_rate_percent:g}%) more than once"
        return f"{counted(overview.customers, 'customer')} ordered, {again}."
    if report.cohorts and (rows := report.cohorts.rows):
        customers = counted(sum(row.customers for row in rows), "customer")
        return f"{customers} first ordered from {rows[0].month} through {rows[-1].month}."
    if lapsed := report.lapsed:
        regulars = counted(lapsed.total_matches, "regular customer")
        return f"{regulars} did not order for {counted(lapsed.days, 'day')} or more."
    if pairs := report.bought_together:
        return f"Most often bought together: {_both(pairs[0])}, in {counted(pairs[0].orders, 'order')}."
    if query.section == "bought_together":
        return "No products are bought together often enough to tell."
    if report.value and (grown := [row for row in report.value.by_cohort if row.month12 is not None]):
        amount = money(grown[-1].month12, report.currency)
        who = f"The average customer who first ordered in {grown[-1].label}"
        return f"{who} brought in {amount} in a year, after the known costs and before ads."
    if query.section == "value":
        return "What a customer brings in is unknown. It takes a year of orders, and the cost of all goods."
    return "No customer ordered for the first time in these days."


def _print_groups(report: CustomerReport, overview: Overview) -> None:
    if overview.customers:
        once = overview.customers - overview.repeat_customers
        groups = [_Group("Ordered once", once), _Group("Ordered again", overview.repeat_customers)]
        columns = [Column[Any]("", "label"), Column[Any]("Customers", "customers", "count")]
        print_table([*columns, bars(groups, lambda group: group.customers)], groups)
    named = {"New": overview.new, "Returning": overview.returning}
    # Over all time everyone is new, but for those who only returned what they had bought before.
    if not (report.period.start or overview.returning.net_sales):
        named = {"Customers": overview.new}
    named |= {"Guests": overview.guests} if overview.guests.orders or overview.guests.net_sales else {}
    if len(named) > 1:
        groups = [_Group(name, each.customers, each.orders, each.net_sales) for name, each in named.items()]
        _print_sales(
            groups, [Column("", "label"), Column("Customers", "customers", "count")], report, "Who buys"
        )


def _print_best(shop: Shop, report: CustomerReport, most: int) -> None:
    days = report.period.model_dump(include={"start", "end"})
    ranked = shop.sales_report(SalesReportQuery(**days, group_by="customer", limit=most + 1))
    if best := [row for row in ranked.rows if row.key is not None][:most]:
        _print_sales(best, [Column("Customer", "label")], report, "Best customers")


def _print_sales(rows: Sequence[Any], names: list[Column[Any]], report: CustomerReport, title: str) -> None:
    columns = [*names, Column("Orders", "orders", "count")]
    if any(row.net_sales is not None for row in rows):
        columns += [Column("Net sales", "net_sales", "money"), bars(rows, lambda row: row.net_sales)]
    else:
        columns.append(bars(rows, lambda row: row.orders))
    print_table(columns, rows, report.currency, title)


def _print_cohorts(cohorts: Cohorts, currency: str, shortlist: Shortlist) -> None:
    shown = shortlist.last(cohorts.rows, _MONTHS)
    title = "Who comes back: the % that ordered 1, 2, 3... months later. Darker is more"
    print_table(cohort_columns(shown), shown, currency, title)
    say_what_is_cut(shown, cohorts.rows, "latest")


def _print_value(value: Value, currency: str, shortlist: Shortlist) -> None:
    for name, rows in value:
        by = spaced(name).removeprefix("by ").replace("cohort", "first order")
        known = [row for row in rows if any(each.value(row) is not None for each in _VALUE[1:])]
        shown = shortlist.last(known, 2 * _MONTHS) if rows is value.by_cohort else known
        title = f"Contribution per customer before ads, by {by}"
        if known:
            print_table([Column(by.capitalize(), "label"), *_VALUE], shown, currency, title)
            say_what_is_cut(shown, known, "latest")
            if unknown := len(rows) - len(known):
                say(f"Unknown for {unknown:,} more: too recent, or some goods have no cost.", style="dim")


def _print_lapsed(lapsed: Lapsed, shown: Sequence[Any], currency: str) -> None:
    columns: list[Column[Any]] = [
        Column("Customer", lambda row: "\n".join(filter(None, [row.name, row.email]))),
        Column("Last order", "last_order_date", "day"),
        Column("Orders", "orders", "count"),
        Column("Spent", "spend", "money"),
        bars(shown, lambda row: row.spend),
    ]
    print_table(columns, shown, currency, f"Best customers who have not ordered for {lapsed.days:,} days")
    if len(shown) < lapsed.total_matches:
        more = f"--limit lists up to {MAX_LISTED}, and the dashboard all."
        say(f"The first {len(shown):,} of {lapsed.total_matches:,}. {more}", style="dim")


def _print_pairs(pairs: Sequence[Pair]) -> None:
    columns: list[Column[Pair]] = [
        Column("Product", lambda pair: pair.products[0].product_name),
        Column("With", lambda pair: pair.products[1].product_name),
        Column("Orders", "orders", "count"),
    ]
    print_table(columns, pairs, title="Most often bought together")


def _both(pair: Pair) -> str:
    return " and ".join(product.product_name for product in pair.products)
