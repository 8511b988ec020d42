"""Faults and edits in a seeded order. No sync may succeed with a wrong total, or fail and store anything."""

import os
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

import tango_core
from tango_core import AccessRefused, PlatformFault
from tango_core.sources.shopify import backlog, counts
from tango_core.sources.stripe import client as stripe_client
from tests.calls import ask
from tests.core.sync.test_contract import SHOPIFY, Killed, killed_after
from tests.platforms import hosts
from tests.platforms.linked_shops import assert_equals_the_books, cents, contents, figures, link, sync
from tests.platforms.server import FAULTS

pytestmark = pytest.mark.one_engine
SEEDS = range(int(os.environ.get("SYNC_SEEDS", "4")))
PARAMETERS = (
    *("offset", "page", "per_page", "modified_after", "dates_are_gmt"),
    *("include", "status", "_fields", "order"),
)


@pytest.fixture(autouse=True)
def only_the_books_clock_moves():
    with time_machine.travel(datetime(2026, 12, 1, tzinfo=UTC), tick=False):
        yield


def spoil_woocommerce(fake, pick):
    fake.ignores, fake.largest_page = (
        set(pick.sample(PARAMETERS, pick.randrange(4))),
        pick.choice([12, 25, 100]),
    )
    # The site's own clock is put back, as from summer time.
    fake.books.wait(hours=-pick.choice([0, 0, 1]))
    return [
        hosts.caching(fake),
        hosts.caching(fake, ["_"]),
        hosts.caching(fake, ["_"], tells_age=True),
        hosts.with_warning(fake, pick.choice(hosts.WARNINGS), pick.random() < 0.7),
    ]


def spoil_shopify(fake, pick):
    fake.bulk.refusal = pick.choice([None, None, {"code": "INVALID", "message": "No"}])
    fake.bulk.spoil = lambda lines: pick.choice(
        [lines, lines, lines[1:], [*lines, *lines[:3]], [*lines[:-1], lines[-1][:20]]]
    )
    return [hosts.losing_orders(fake, lambda: pick.random() < 0.3)] * 2


def spoil_stripe(fake, pick):
    events = [each["id"] for each in fake.rows("events") if each["type"] == "refund.created"]
    fake.lost = set(events[::2])
    listed, share = (
        pick.choice(["charges", "sessions", "invoices", "invoice_payments", "refunds"]),
        pick.random(),
    )

    def is_empty(request):
        # Nothing else tells of a session that was never listed. Its payment would count, without products.
        return (listed != "sessions" or "payment_intent" in request.query) and pick.random() < 2 * share

    return [lambda _: None, *[hosts.emptying(listed, is_empty)] * 2]


SPOILERS = {"woocommerce": spoil_woocommerce, "shopify": spoil_shopify, "stripe": spoil_stripe}


def totals_of(books):
    totals = Counter()
    for sale, _, moved in books.movements():
        totals[str(sale.id)] += moved * (sale.state != "cancelled")
    return totals


def synced_totals(name):
    totals = Counter()
    for key, sale in tango_core.open_shop("mine").held_from(name, True).sales.items():
        totals[key.rpartition("_")[2]] += sale.total // 10_000
    return totals


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [SHOPIFY, "woocommerce", "stripe"])
def test_no_fault_ends_in_a_successful_sync_with_a_wrong_total(start, monkeypatch, name, seed):
    monkeypatch.setattr(stripe_client, "PAGE", 15)
    monkeypatch.setattr(backlog, "MOST_PAGED", 12)
    monkeypatch.setattr(counts, "MOST_LISTED", 20)
    fake = start(name, seed=seed, families=3, orders=40, days=90)
    books, pick = fake.books, fake.books.random
    books.has_fees, fake.itemises_sales = True, name != "stripe"
    fake.bucket = fake.available = 10**9
    # The counts must do without the reports.
    if seed % 2:
        fake.has_analytics, fake.scopes = False, getattr(fake, "scopes", set()) - {"read_reports"}
    link(fake, then_sync=False)
    successes = 0
    for _ in range(5):
        fake.clock_error = timedelta(hours=pick.choice([0, 0, -3, 3, 30]))
        repeating = hosts.repeating_pages(fake, lambda: pick.random() < 0.4)
        host, busy = pick.choice([repeating, *SPOILERS[name](fake, pick)]), pick.choice([0, 0.15])
        for _ in range(pick.choice([3, 25])):
            books.happen(fake.deletes_orders)
        # Shopify's search lags by that much.
        books.wait(minutes=3)

        def meddle(request, host=host, busy=busy):
            with fake.lock:
                if pick.random() < busy:
                    books.happen(fake.deletes_orders)
                chance = pick.random()
            return (
                pick.choice(FAULTS)
                if chance < 0.04
                else (hosts.cut_off(fake) if chance < 0.07 else host)(request)
            )

        fake.meddle, before, edits = meddle, contents("mine"), len(books.history)
        was_synced = tango_core.open_shop("mine").links()[0].synced_at
        try:
            sync(
                fake,
                full=pick.random() < 0.15,
                progress=killed_after(pick.choice([pick.randrange(90), 10**6, 10**6, 10**6])),
            )
        except (Killed, PlatformFault, AccessRefused):
            [linked] = tango_core.open_shop("mine").links()
            assert contents("mine") == before or (linked.is_filling and not was_synced)
            continue
        successes += 1
        edited = {str(subject.id) for _, _, subject, _ in books.history[edits:]}
        synced, true = synced_totals(name), totals_of(books)
        assert {key for key in {*synced, *true} if synced[key] != true[key]} <= edited
        assert edited or figures()[0] == books.figures()[0]
    assert successes

    fake.meddle, fake.ignores, fake.lost, fake.clock_error = lambda _: None, set(), set(), timedelta()
    books.wait(minutes=3)
    sync(fake)
    assert figures()[0] == books.figures()[0]
    # What a product's edit leaves no trace of waits for a thorough sync.
    books.wait(days=3)
    sync(fake)
    assert_equals_the_books(fake)
    if name != "stripe":
        assert cents(ask("profit_report")["totals"]["fees"]) == sum(each.fee for each in books.sales.values())
    link(fake, "fresh")
    # Only a shop that saw a product before it was deleted knows its last name.
    mine, fresh = ([row for row in contents(shop) if "'products'" not in row] for shop in ("mine", "fresh"))
    assert mine == fresh and tango_core.open_shop("mine").check() == []
