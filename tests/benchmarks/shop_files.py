"""A seeded shop as two plain tables: three years, 3 customers for every 10 orders."""

import csv
from datetime import date, timedelta

import numpy as np

PRODUCTS = 5_000
FIRST_DAY = date(2023, 1, 1)
DAYS = 1_096
COUNTRIES = ["US", "GB", "DE", "FR", "CA", "AU", "NL", "ES", "IT", "SE", "JP", "BR"]
SIZES = ["XS", "S", "M", "L", "XL", "XXL"]
CHANNELS = ["web", "pos", "amazon", "ebay"]
REGIONS = 50


def write_shop(folder, orders, products=PRODUCTS):
    """The paths of the products and of the order lines. Files that are there already are kept."""
    paths = folder / f"products-{products}.csv", folder / f"orders-{orders}-{products}.csv"
    random = np.random.default_rng(1)
    prices = random.integers(300, 12_000, products)
    if not paths[1].exists():
        _write(paths[0], ["sku", "name", "category", "price", "cost", "stock", "size"], _products(prices))
        header = ["order_id", "date", "customer", "country", "status", "sku", "quantity", "unit_price"]
        _write(paths[1], [*header, "time", "region", "channel"], _lines(random, prices, orders))
    return paths


def _write(path, header, rows):
    partial = path.with_suffix(".partial")
    with partial.open("w", newline="") as file:
        csv.writer(file).writerow(header)
        csv.writer(file).writerows(rows)
    partial.replace(path)


def _products(prices):
    for number, cents in enumerate(prices.tolist()):
        yield (
            f"S{number:05}",
            f"Article {number}",
            f"Range {number % 40}",
            cents / 100,
            cents // 2 / 100,
            number % 200,
            SIZES[number % len(SIZES)],
        )


def _skewed(random, choices, size, power):
    """A few are chosen often and most are rare, as in any shop."""
    return (random.random(size) ** power * choices).astype(int)


def _lines(random, prices, orders):
    people = orders * 3 // 10
    customers = random.permutation(np.append(np.arange(people), _skewed(random, people, orders - people, 2)))
    countries = _skewed(random, len(COUNTRIES), people, 3).tolist()
    sizes = random.integers(1, 5, orders).tolist()
    products = iter(_skewed(random, len(prices), sum(sizes), 3).tolist())
    quantities = iter(random.integers(1, 4, sum(sizes)).tolist())
    fates, prices = random.random(orders).tolist(), prices.tolist()
    channels = _skewed(random, len(CHANNELS), orders, 3).tolist()
    for number, (customer, size, fate) in enumerate(zip(customers.tolist(), sizes, fates, strict=True)):
        day = FIRST_DAY + timedelta(number * DAYS // orders)
        status = "cancelled" if fate < 0.02 else "delivered"
        order = number + 1, day.isoformat(), f"C{customer:07}", COUNTRIES[countries[customer]], status
        second = number * DAYS % orders * 86_399 // orders + 1
        time = f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"
        place = time, f"Region {customer % REGIONS}", CHANNELS[channels[number]]
        for _ in range(size):
            product, sign = next(products), -1 if fate > 0.97 else 1
            yield *order, f"S{product:05}", sign * next(quantities), f"{prices[product] / 100:.2f}", *place
