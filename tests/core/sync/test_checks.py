"""A sync against the platform's counts and its own report, and `tango sync --verify`."""

from contextlib import suppress

import pytest

import tango_core
from tango_core import PlatformFault
from tango_core.sources.shopify import counts
from tests.calls import ask, notes
from tests.core.sync.test_contract import SHOPIFY
from tests.platforms import hosts
from tests.platforms.linked_shops import assert_equals_the_books, contents, figures, first, later, link, sync
from tests.support import tango_here, tango_json

pytestmark = pytest.mark.one_engine
with_reports = pytest.mark.parametrize("name", [SHOPIFY, "woocommerce"])
# A sale that is in Analytics' totals, and not in its list of orders.
UNPAID = {"status": "processing", "payment_method": "cod", "date_paid_gmt": None}


def raise_a_price(sale):
    """By 10.00, without a trace."""
    line = sale.lines[0]
    line.price, line.discount, line.net = (
        line.price + 1000,
        line.discount + 1000 * (line.quantity - 1),
        line.net + 1000,
    )


def without_reports(fake):
    fake.has_analytics, fake.scopes = False, getattr(fake, "scopes", set()) - {"read_reports"}
    return fake


def shipped(fake):
    return next(sale for sale in fake.books.sales.values() if sale.state == "shipped" and not sale.refunds)


@pytest.mark.parametrize(
    "ignored", ["offset", "page", "per_page", "include", "status", "_fields", "modified_after"]
)
def test_a_host_that_ignores_one_parameter_is_read_whole(start, ignored):
    fake = without_reports(start("woocommerce", orders=230, days=300))
    fake.ignores = {ignored}
    assert link(fake).orders.new == 230
    for sale in list(fake.books.sales.values())[:2]:
        fake.books.delete(sale)
    assert later(fake).orders.removed == 2
    assert_equals_the_books(fake)


@pytest.mark.parametrize("loses_the_total", [False, True])
def test_a_host_that_gives_only_the_first_page_is_a_failure_however_often_it_is_tried(start, loses_the_total):
    fake = start("woocommerce", orders=230, days=300)
    fake.ignores = {"offset", "page"}
    if loses_the_total:
        fake.meddle = hosts.with_warning(fake, hosts.WARNINGS[0])
    link(fake, then_sync=False)
    for _ in range(4):
        with pytest.raises(
            PlatformFault, match="lists only 100 orders" + " of the 230" * (not loses_the_total)
        ):
            sync(fake)
    assert tango_core.open_shop().status().orders == 0
    fake.ignores = set()
    assert sync(fake).orders.new == 230


@pytest.mark.parametrize("stated", [100, 300])
def test_a_total_that_is_too_low_loses_nothing_and_one_that_is_too_high_is_a_failure(start, stated):
    fake = start("woocommerce", orders=230, days=300)

    def meddle(request):
        status, body, headers = hosts.answered(fake, request)
        return status, body, {"X-WP-Total": stated} if headers.get("X-WP-Total") == 230 else headers

    fake.meddle = meddle
    if stated < 230:
        assert link(fake).orders.new == 230
    else:
        with pytest.raises(PlatformFault, match="only 230 orders of the 300"):
            link(fake)


@pytest.mark.parametrize("is_before", [True, False])
@pytest.mark.parametrize("warning", hosts.WARNINGS)
def test_a_warning_from_php_is_passed_over(start, warning, is_before):
    fake = start("woocommerce", orders=120)
    fake.meddle, fake.lists_all_refunds = hosts.with_warning(fake, warning, is_before), False
    link(fake)
    fake.books.delete(first(fake.books.sales))
    later(fake)
    assert_equals_the_books(fake)


@pytest.mark.parametrize(
    "page", ["<html><script>var seen = []</script></html>", '<p>{"a": 1}</p>', '[{"a": []']
)
def test_a_page_with_some_json_in_it_is_no_list_of_orders(start, page):
    fake = start("woocommerce", orders=3)
    link(fake)
    fake.meddle = lambda request: (200, page, {}) if request.path.endswith("v3/orders") else None
    with pytest.raises(PlatformFault, match="web page instead of data"):
        sync(fake)


def test_a_cache_that_gives_no_age_is_found_out_by_wordpresss_links(start):
    fake = without_reports(start("woocommerce"))
    link(fake)
    fake.meddle = hosts.caching(fake, ["_", "modified_after"])
    later(fake)
    with pytest.raises(PlatformFault, match="old copy from a cache"):
        later(fake)


@pytest.mark.parametrize("orders", [8, 30])
def test_a_cache_that_goes_by_the_path_alone_removes_no_order(start, orders):
    fake = without_reports(start("woocommerce", orders=orders))
    link(fake)
    paging = ["_", "_fields", "per_page", "page", "offset", "order", "orderby", "dp"]
    fake.meddle = hosts.caching(fake, [*paging, "status", "include", "modified_after", "dates_are_gmt"])
    with suppress(PlatformFault):
        later(fake)
    assert figures() == fake.books.figures()


def test_what_a_cache_hid_without_any_sign_comes_with_the_first_true_reply(start):
    fake = without_reports(start("woocommerce", orders=8))
    link(fake)
    fake.meddle = hosts.caching(fake, ["_", "modified_after"])
    later(fake)
    fake.books.move(shipped(fake), "cancelled")
    later(fake, days=2)
    fake.meddle = lambda _: None
    later(fake)
    assert_equals_the_books(fake)


@with_reports
def test_the_count_finds_an_order_that_was_backdated_or_deleted_without_a_trace(start, name, monkeypatch):
    monkeypatch.setattr(counts, "MOST_LISTED", 8)
    fake = without_reports(start(name, orders=30))
    books = fake.books
    link(fake)
    books.sell().changed = books.opened
    assert later(fake).orders.new == 1
    del books.sales[first(books.sales).id]
    assert later(fake).orders.removed == 1
    assert figures() == books.figures()


@pytest.mark.xdist_group("shopify")
def test_a_shortfall_that_shopify_keeps_up_changes_nothing(start):
    fake = start("shopify", orders=5)
    link(fake)
    before = contents("mine")
    fake.books.sell()
    fake.meddle = hosts.losing_orders(fake)
    with pytest.raises(PlatformFault, match="lists only 1 of the 2 orders"):
        later(fake)
    assert contents("mine") == before


@with_reports
def test_the_report_finds_an_edit_that_left_no_trace(start, name):
    fake = start(name, orders=30, days=120)
    link(fake)
    quiet = later(fake).requests
    raise_a_price(shipped(fake))
    assert later(fake).orders.updated == 1
    assert_equals_the_books(fake)
    assert later(fake).requests == quiet


def test_the_report_finds_an_order_that_a_plugin_hides_from_every_list(start):
    fake = start("woocommerce")
    fake.hidden = {shipped(fake).id}
    link(fake)
    assert later(fake).in_words() == "Nothing new."
    assert_equals_the_books(fake)


@pytest.mark.parametrize("days", [180, 12 * 365])
def test_the_report_finds_hidden_orders_before_the_first_that_is_listed(start, days):
    fake = start("woocommerce", orders=24, days=days)
    fake.hidden = set(list(fake.books.sales)[:12])
    assert link(fake).orders.new == 24
    assert "own report" not in notes(ask("sales_report"))


def test_an_unpaid_order_in_a_plugins_status_is_no_shortfall_and_hides_none(start):
    fake = start("woocommerce")
    quote = shipped(fake)
    fake.amended[quote.id] = {"status": "ywraq-new", "date_paid_gmt": None, "date_completed_gmt": None}
    link(fake)
    assert sync(fake, verify=True).verification.differing_orders == []
    fake.requests.clear()
    later(fake)
    assert "own report" not in notes(ask("sales_report"))
    assert not any(each.path.endswith("reports/orders") for each in fake.requests)
    fake.hidden = {(sale := fake.books.sell()).id}
    sale.at, fake.amended[sale.id] = quote.at, UNPAID
    with pytest.raises(PlatformFault, match=f"{sale.total / 100:,.2f} EUR more in sales"):
        later(fake)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_report_that_still_has_an_unpaid_order_that_has_just_gone_fails_no_sync(start, is_deleted):
    fake = start("woocommerce")
    fake.amended[(sale := fake.books.sell()).id] = UNPAID
    link(fake)
    other, stats, stale = first(fake.books.sales), fake._stats, list(fake._stats(sale))
    fake._stats = lambda each: [*stats(each), *(stale if each is other else ())]
    fake.amended[sale.id] = {"date_paid_gmt": None}
    fake.books.delete(sale) if is_deleted else fake.books.move(sale, "cancelled")
    for _ in range(2):
        later(fake)
        assert figures() == fake.books.figures()


def test_an_unpaid_order_that_is_placed_just_before_the_report_is_read_fails_no_sync(start):
    fake = start("woocommerce", orders=0)

    def meddle(request):
        if request.path.endswith("revenue/stats") and not fake.amended:
            fake.amended[fake.books.sell().id] = UNPAID

    fake.meddle = meddle
    assert link(fake).orders.new == 1


@pytest.mark.xdist_group("shopify")
def test_refunds_of_orders_that_shopify_no_longer_shows_are_told_of_with_their_amount(start):
    fake = start("shopify", orders=6, days=20)
    fake.scopes -= {"read_all_orders"}
    link(fake)
    later(fake, days=30), later(fake, days=20)
    said = notes(ask("sales_report"))
    assert "over 60 days old is missed" in said and "own report" not in said
    for told in ("20.00 EUR", "40.00 EUR"):
        fake.books.refund(first(fake.books.sales), itemised=False, amount=2000)
        later(fake, days=1), later(fake)
        assert f"own report has {told} of them" in notes(ask("sales_report"))


@pytest.mark.parametrize("is_unpaid", [False, True])
def test_a_shortfall_that_the_report_cannot_name_is_a_failure_until_it_is_accepted(start, is_unpaid):
    fake = start("woocommerce")
    fake.hidden = {number := list(fake.books.sales)[5]}
    if is_unpaid:
        fake.amended[number] = UNPAID
    else:
        fake.meddle = lambda request: (500, "No", {}) if request.path.endswith("reports/orders") else None
    with pytest.raises(PlatformFault, match="more in sales than the orders that it lists"):
        link(fake)
    assert tango_core.open_shop().status().orders == 0
    sync(fake, full=True)
    later(fake)
    assert "own report has" in notes(ask("sales_report"))


def test_a_report_that_keeps_a_deleted_order_is_looked_into_once_and_told_of(start):
    fake = start("woocommerce", orders=20)
    link(fake)
    quiet, gone, stats = later(fake).requests, shipped(fake), fake._stats
    fake.books.delete(gone)
    other = first(fake.books.sales)
    fake._stats = lambda sale: [*stats(sale), *(stats(gone) if sale is other else ())]
    assert later(fake).orders.removed == 1
    assert f"own report has {gone.total / 100:,.2f} EUR more" in notes(ask("sales_report"))
    assert later(fake).requests == quiet
    [named] = sync(fake, verify=True).verification.differing_orders
    assert (named.order_id, named.platform_sales, named.reported_sales) == (
        str(gone.id),
        None,
        gone.total / 100,
    )
    fake._stats = stats
    later(fake)
    assert "own report" not in notes(ask("sales_report"))


@pytest.mark.xdist_group("shopify")
def test_what_shopify_dates_otherwise_or_is_no_sale_is_no_difference(start):
    fake = start("shopify", orders=12, days=90)
    fake.books.move(shipped(fake), "cancelled")
    link(fake)
    summary = sync(fake, verify=True)
    assert summary.verification.differing_orders == [] and "own report" not in " ".join(summary.notes)
    months = summary.verification.months
    assert sum(each.reported_sales - each.total_sales for each in months) == pytest.approx(0)


def test_analytics_is_asked_for_the_day_that_an_order_was_made_and_not_paid(start):
    fake = start("woocommerce", orders=12, days=120)
    paid_late, unpaid = list(fake.books.sales)[:2]
    fake.amended[paid_late] = fake._times(paid=fake.books.now)
    fake.amended[unpaid] = {"status": "on-hold", "date_paid_gmt": None}
    link(fake)
    found = sync(fake, verify=True).verification
    assert found.differing_orders == [] and len(found.months) > 3
    assert all(each.total_sales == each.platform_sales == each.reported_sales for each in found.months)


@pytest.mark.parametrize("name", [SHOPIFY, "woocommerce", "stripe", "till"])
def test_verify_names_what_was_wrong_and_not_what_is_merely_new(start, name):
    fake = without_reports(start(name, orders=12, days=90))
    books = fake.books
    link(fake)
    wrong, before = shipped(fake), shipped(fake).total
    raise_a_price(wrong)
    books.refund(list(books.sales.values())[-1])
    books.sell()
    found = sync(fake, verify=True).verification
    [named] = found.differing_orders
    assert str(wrong.id) in named.order_id
    assert (named.total_sales, named.platform_sales) == (before / 100, (before + 1000) / 100)
    differences = {x.month: round(x.platform_sales - x.total_sales, 2) for x in found.months}
    assert {month: more for month, more in differences.items() if more} == {books.day_of(wrong.at)[:7]: 10}
    assert (
        sum(each.orders for each in found.months) == sum(each.platform_orders for each in found.months) == 13
    )
    assert figures()[0] == books.figures()[0]
    assert sync(fake, verify=True).verification.differing_orders == []


def test_the_command_shows_months_side_by_side(start, monkeypatch):
    fake = start("woocommerce", days=60)
    link(fake)
    for name, secret in fake.environment.items():
        monkeypatch.setenv(name, secret)
    raise_a_price(wrong := shipped(fake))
    shown = tango_here("sync", "--verify").stdout
    assert "1 order differed" in shown and f"{wrong.total / 100:,.2f}" in shown and str(wrong.id) in shown
    assert fake.books.day_of(wrong.at)[:7] in shown and max(map(len, shown.splitlines())) <= 100
    [summary] = tango_json("sync", "--verify", "--json")["syncs"]
    assert summary["verification"]["differingOrders"] == []
    assert "verification" not in tango_json("sync", "--json")["syncs"][0]
