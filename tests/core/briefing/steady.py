"""Invented shops whose every change is put there by a test."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np

from tango_core import Order
from tests.records import line, shop_with

TODAY = date.today()
# Orders a day, and the price.
RANGE = {"MUG": (5, 20), "BOWL": (3, 30), "JUG": (2, 25), "CUP": (2, 10), "VASE": (1, 50), "TRAY": (0.5, 15)}
# By days ago, so that a seed gives the same shop on any day.
_WEEKDAYS = (1.2, 1.1, 1, 1, 0.9, 0.8, 1)


def steady_orders(days=150, seed=0, goods=RANGE, pace=None, price=None, ends=1, channel="web"):
    """`pace` and `price` give a factor for a SKU so many days ago."""
    chance, orders = np.random.default_rng(seed), []
    for ago in range(days + ends - 1, ends - 1, -1):
        day = TODAY - timedelta(ago)
        for sku, (rate, usual_price) in goods.items():
            count = chance.poisson(rate * _WEEKDAYS[ago % 7] * (pace(sku, ago) if pace else 1))
            for _ in range(count):
                paid = Decimal(usual_price) * Decimal(str(price(sku, ago) if price else 1))
                lines = [line(sku, 1 + int(chance.random() < 0.2), paid)]
                number, at = f"{channel}{len(orders)}", datetime.combine(day, time(12))
                orders.append(Order("table", number, at, lines, status="delivered", channel=channel))
    return orders


def briefed(*records, name="mine"):
    return shop_with(*records, name=name).briefing()


def kinds(briefing):
    return [item.kind for item in briefing.items]
