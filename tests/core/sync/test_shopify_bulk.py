"""Shopify's first sync, by bulk operations."""

import json
import logging
from datetime import timedelta

import pytest

import tango_core
from tango_core import PlatformFault
from tango_core.sources.shopify import backlog, catalogue, orders, source
from tests.calls import ask, notes
from tests.core.sync.test_contract import Killed
from tests.platforms.linked_shops import assert_equals_the_books, contents, figures, first, later, link, sync
from tests.platforms.shopify_objects import bag

pytestmark = [pytest.mark.xdist_group("shopify"), pytest.mark.one_engine]


def asked(fake, name):
    sent = (json.loads(each.body) for each in fake.requests if each.path.endswith(".json"))
    return [each["variables"] for each in sent if f" {name}(" in each["query"][:30]]


@pytest.mark.parametrize("taxes_included", [False, True])
def test_an_export_gives_what_pages_give_for_a_few_points(start, monkeypatch, taxes_included, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(catalogue, "MOST_PAGED", 3)
    fake = start("shopify", orders=120, days=50, taxes_included=taxes_included)
    fake.books.has_fees = True
    for _ in range(30):
        fake.books.happen()
    fake.books.wait(minutes=5)
    exported = link(fake)
    assert len(fake.bulk.operations) == 2 and not asked(fake, "OrdersById") and "s1gn3d" not in caplog.text
    fake.bulk.refusal = {"code": "INVALID", "message": "Not for this shop"}
    paged = link(fake, "paged")
    assert "Not for this shop), so orders were read page by page" in " ".join(paged.notes)
    assert contents("mine") == contents("paged") and exported.api_points * 3 < paged.api_points
    assert_equals_the_books(fake)


def test_the_last_60_days_are_right_and_can_be_asked_while_the_rest_is_read(start):
    fake = start("shopify", orders=40, days=200)
    books, seen = fake.books, []
    books.refund(first(books.sales), itemised=True)
    books.wait(minutes=5)

    def progress(log):
        if log.usable_from and not seen:
            seen.extend([str(log.usable_from), figures()[0], notes(ask("plan_purchases"))])

    link(fake, then_sync=False)
    assert sync(fake, progress=progress).orders.new == 40
    since, days, said = seen
    assert (
        since <= books.day_of(books.now - timedelta(60)) and f"most orders before {since} are missing" in said
    )
    latest, true = (
        {day: x for day, x in each.items() if day >= since} for each in (days, books.figures()[0])
    )
    assert latest == true and len(days) < 20
    assert "first sync" not in notes(ask("sales_report"))
    assert_equals_the_books(fake)


def test_a_sync_that_is_killed_goes_on_with_the_same_export_after_the_last_page(start, monkeypatch):
    monkeypatch.setattr(orders, "MAX_PAGE", 10)
    fake = start("shopify", orders=80, days=400)

    def kill(log):
        if log.usable_from and log.read["orders"] > 60:
            raise Killed

    link(fake, then_sync=False)
    with pytest.raises(Killed):
        sync(fake, progress=kill)
    assert "has not finished" in notes(ask("sales_report"))
    fake.requests.clear()
    read = []
    sync(fake, progress=lambda log: read.append(log.read["orders"]))
    assert len(fake.bulk.operations) == 2 and read[0] > 30 and read[-1] < 80
    assert_equals_the_books(fake)


def test_an_export_that_has_expired_meanwhile_is_made_again(start):
    fake = start("shopify")

    def kill(log):
        if "Exporting" in log.doing:
            raise Killed

    link(fake, then_sync=False)
    with pytest.raises(Killed):
        sync(fake, progress=kill)
    first(fake.bulk.operations)["status"] = "EXPIRED"
    fake.books.sell()
    later(fake, days=8)
    assert len(fake.bulk.operations) == 2
    assert_equals_the_books(fake)


@pytest.mark.parametrize("heeds_range", [True, False])
def test_a_broken_download_goes_on_where_it_was(start, heeds_range):
    fake = start("shopify", orders=40)
    storage = fake.bulk.storage

    def break_off(request):
        status, rest, _ = storage.answer(request) if heeds_range else (200, first(storage.files), {})
        size = 9_000 * (1 if heeds_range else len(storage.requests))
        return status, rest[: size * 3], {"Content-Length": len(rest)}

    storage.meddle = break_off
    assert "page by page" not in " ".join(link(fake).notes) and len(storage.requests) > 2
    assert_equals_the_books(fake)


@pytest.mark.parametrize("answer", [(403, "Denied", {}), (302, "", {"Location": "/x"}), (200, "<html>", {})])
def test_where_the_file_cannot_be_had_the_orders_are_paged(start, answer):
    fake = start("shopify")
    fake.bulk.storage.meddle = lambda _: answer
    said = " ".join(link(fake).notes)
    assert "page by page" in said and "s1gn3d" not in said
    assert_equals_the_books(fake)


def test_withheld_personal_data_is_left_out_of_the_export(start):
    fake = start("shopify")
    fake.customer_data_level = 1
    assert "page by page" not in " ".join(link(fake).notes)
    assert [each["status"] for each in fake.bulk.operations.values()] == ["COMPLETED"]


def test_an_order_with_two_shipping_lines_is_read_by_itself(start):
    fake = start("shopify", orders=3)
    sale = first(fake.books.sales)
    sale.shipping, sale.shipping_tax = 700, 0
    lines = [{"discountedPriceSet": bag(cents), "taxLines": []} for cents in (500, 200)]
    fake.objects.amended[sale.id] = {"shippingLine": lines[0], "shippingLines": fake.objects.listed(lines)}
    link(fake)
    assert ask("sales_report")["totals"]["adjustments"] == 0
    assert_equals_the_books(fake)


def test_many_changes_come_by_an_export_too(start, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_PAGED", 10)
    fake = start("shopify", orders=20)
    link(fake)
    for sale in fake.books.sales.values():
        fake.books.refund(sale)
    assert later(fake).orders.updated == 20 and len(fake.bulk.operations) == 2
    assert_equals_the_books(fake)


@pytest.mark.parametrize("path", ["graphql.json", "access_token"])
def test_403_is_a_blocked_store_and_no_bad_token(start, path):
    fake = start("shopify", orders=0)
    fake.meddle = lambda request: (403, "Forbidden", {}) if request.path.endswith(path) else None
    with pytest.raises(PlatformFault, match="the store is blocked"):
        tango_core.link_shop("shopify", fake.url, secrets=fake.secrets)


def test_what_the_search_has_yet_to_find_is_not_passed_over_whatever_the_replys_time(start, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_PAGED", 3)
    monkeypatch.setattr(source, "_FEW_ORDERS", 0)
    fake = start("shopify", orders=8)
    fake.scopes.remove("read_reports")
    fake.clock_error = timedelta(hours=3)
    link(fake)
    for sale in fake.books.sales.values():
        fake.books.wait(seconds=40)
        fake.books.refund(sale)
    sync(fake)
    assert len(fake.bulk.operations) == 2
    later(fake)
    assert_equals_the_books(fake)
