"""Linking Tango to a fake platform, and comparing what it then holds with the books."""

import json
import os
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from keyring.backend import KeyringBackend
from keyring.errors import PasswordDeleteError

import tango_core
from tango_core.domain.exported import COLUMNS
from tango_core.domain.links import Access, Held
from tango_core.domain.records import Order, Product
from tango_core.exports.tables import tables_of
from tango_core.sources.platforms import platform_named
from tests.calls import ask, every_row


class HomeKeyring(KeyringBackend):
    """Stands in for the system's, in the test's own home folder."""

    priority = 1

    @staticmethod
    def saved():
        path = Path.home() / "keyring.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def _save(self, entries):
        (Path.home() / "keyring.json").write_text(json.dumps(entries))

    def get_password(self, service, username):
        return self.saved().get(username)

    def set_password(self, service, username, password):
        self._save(self.saved() | {username: password})

    def delete_password(self, service, username):
        if (entries := self.saved()).pop(username, None) is None:
            raise PasswordDeleteError
        self._save(entries)


@contextmanager
def _at(fake):
    """With its secrets. Pauses pass in the books instead of here."""
    with (
        patch.dict(os.environ, fake.environment),
        patch("tango_core.domain.links.sleep", lambda seconds: fake.books.wait(seconds=seconds)),
    ):
        yield


def sync(fake, shop="mine", **options):
    with _at(fake):
        return tango_core.sync_shop(fake.name, shop=shop, **options)[0]


def link(fake, shop="mine", then_sync=True):
    with _at(fake):
        linked = tango_core.link_shop(fake.name, fake.url, shop=shop)
    return sync(fake, shop) if then_sync else linked


def cents(amount):
    return round(amount * 100)


def figures(shop="mine"):
    """As `Books.figures` gives them."""
    days = every_row("sales_report", "rows", shop=shop, group_by="day")
    totals = ask("sales_report", shop)["totals"]
    sold = cents(totals["grossSales"] - totals["discounts"])
    by_day = {day["key"]: cents(day["totalSales"]) for day in days if day["totalSales"]}
    return by_day, {"orders": totals["orders"], "units": totals["units"], "sold": sold}


def catalogue(shop="mine"):
    products = every_row("list_all_products", "products", shop=shop)
    return {each["sku"]: (each["name"], each["inventoryCount"]) for each in products}


def assert_equals_the_books(fake, shop="mine"):
    books = fake.books
    (days, totals), (true_days, true) = figures(shop), books.figures()
    # Where refunds are bare amounts, the units that came back are known only if one line fits.
    most_units = books.figures(fake.itemises_refunds)[1]["units"]
    units = totals.pop("units")
    if fake.itemises_sales:
        assert true["units"] <= units <= most_units
    else:
        del totals["sold"]
    assert (days, totals) == (true_days, {name: true[name] for name in totals})
    assert catalogue(shop) == {
        each.sku: (each.name, sum(each.stock.values()) if fake.counts_stock else None)
        for each in books.variants.values()
    }


def contents(shop):
    """Every exported cell, less the time of the count, the rows' numbers, and costs, which have a past."""
    opened, passing = tango_core.open_shop(shop), {"id", "stock_at", "stock_date", "sold_out", "change_id"}
    passing |= {"cost", "cost_history"}
    with opened._database.reading() as connection:
        return sorted(
            repr([table, *row])
            for table, columns in tables_of(opened._snapshot(connection))
            for row in zip(*(columns[name] for name in COLUMNS[table] if name not in passing), strict=True)
        )


def news(fake):
    """The orders by their id on the platform, and the products by theirs, as the source yields them."""
    source = platform_named(fake.name).connect(Access(fake.url, fake.secrets))
    with closing(source), _at(fake):
        source.account()
        held, records = Held(), []
        for each in source.news({}, held, True):
            held.take(each)
            records.append(each)
    orders = {each.source_id: each for each in records if isinstance(each, Order)}
    orders = {key: order for key, order in orders.items() if key in held.orders}
    return orders, {each.id: each for each in records if isinstance(each, Product)}


def first(some):
    return next(iter(some.values()))


def later(fake, **time):
    fake.books.wait(**time or {"minutes": 15})
    return sync(fake)
