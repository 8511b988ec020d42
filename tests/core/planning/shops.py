"""Shops whose demand is known, with orders up to yesterday."""

from datetime import date, datetime, timedelta
from itertools import count

import numpy as np

from tango_core import Product, StockCount
from tango_core.planning.forecast.fit import Catalogue, fit
from tango_core.planning.forecast.history import Lines
from tango_core.planning.forecast.size_curves import Sizes
from tests.calls import ask
from tests.records import line, order

CURVE = {"S": 1, "M": 4, "L": 3, "XL": 2}
_numbers = count(1)


def day(ahead):
    return (date.today() + timedelta(ahead)).isoformat()


def selling(days=120, **patterns):
    """Each pattern is the units of every day, or a function from days ago (1 is yesterday) to units."""
    for ago in range(days, 0, -1):
        units = {sku: pattern(ago) if callable(pattern) else pattern for sku, pattern in patterns.items()}
        if lines := [line(sku, int(quantity)) for sku, quantity in units.items() if quantity]:
            yield order(next(_numbers), f"{day(-ago)}T23:59", *lines)


def on_sale(sku, days, usual, during, promoted, price=6):
    """`during` are days ago."""
    for ago in range(days, 0, -1):
        units, paid = (promoted, price) if ago in during else (usual, 10)
        yield order(next(_numbers), f"{day(-ago)}T23:59", line(sku, units, paid))


def fitted(daily, days):
    """`daily` has a row of units for each product."""
    products, sold_on = np.nonzero(daily)
    size = len(daily)
    none = np.zeros(size, int)
    catalogue = Catalogue(np.ones(size, bool), none, none > 0, Sizes(none, none), none > 0)
    lines = Lines(products, sold_on, daily[products, sold_on] * 1.0, 0.0 * products)
    return fit(lines, catalogue, 0, daily.shape[1], days).forecast


def by_sku(rows):
    return {row["sku"]: row for row in rows}


def forecasts(**arguments):
    return by_sku(ask("forecast_demand", **arguments)["forecasts"])


def planned(**arguments):
    return by_sku(ask("plan_purchases", **arguments)["lines"])


def listed(sku):
    return by_sku(ask("list_all_products")["products"])[sku]


def stock(sku):
    return listed(sku)["inventoryCount"]


def lines(**quantities):
    return [{"sku": sku, "quantity": quantity} for sku, quantity in quantities.items()]


def sizes(title, **stocks):
    now = datetime.now()
    for size, stock in stocks.items():
        facts = {"sku": f"{title}-{size}", "title": title, "options": [size], "option_names": ["Size"]}
        yield Product("table", now, handle=title, stock=[StockCount(stock, now)], price=10, **facts)


def sizes_selling(title, units, days=120):
    for ago in range(days, 0, -1):
        sold = [
            line(f"{title}-{size}", x, name=f"{title} - {size}") for size in CURVE if (x := units(ago, size))
        ]
        if sold:
            yield order(f"{title}{ago}", f"{day(-ago)}T23:59", *sold)
