import tracemalloc
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import islice
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.accounts.sales import account_for
from tango_core.domain.errors import BadRequest
from tango_core.domain.records import COUNTED_STATUSES, Order, Product
from tango_core.sources.demo import DEFAULT_ORDERS, DemoSource
from tango_core.sources.demo.catalogue import SUPPLIERS

# So that one worker invents each day's shop, once.
pytestmark = [pytest.mark.xdist_group("demo"), pytest.mark.one_engine]
TODAY = date(2026, 6, 17)
AWKWARD_DAYS = [
    TODAY,
    date(2028, 2, 29),
    date(2028, 3, 1),
    date(2030, 2, 28),
    date(2026, 12, 31),
    date(2027, 1, 1),
    # After the Black Friday weekend and the Christmas rush, recent orders are at their youngest.
    date(2026, 12, 1),
    date(2026, 12, 21),
]
HOURS_ALLOWED = {"picking": 8, "packing": 4, "carrier_handoff": 48}
on_any_day = pytest.mark.parametrize("today", AWKWARD_DAYS, ids=str)


class Shop(NamedTuple):
    products: list[Product]
    orders: list[Order]

    @property
    def counted(self):
        return [order for order in self.orders if order.status in COUNTED_STATUSES]


def read(source):
    records = list(source.records())
    return Shop(*([record for record in records if isinstance(record, kind)] for kind in (Product, Order)))


@cache
def demo(today=TODAY):
    return read(DemoSource(today))


def midnight(day):
    return datetime.combine(day, time.min)


def times_of(order):
    events = [*order.payments, *order.fulfilments, *order.refunds]
    return [event.at for event in events] + ([order.cancelled_at] if order.cancelled_at else [])


def sales_by_product(shop):
    moments = defaultdict(list)
    for order in shop.counted:
        for line in order.lines:
            moments[line.item.product_id].append(order.placed_at)
    return moments


def rankings(shop):
    """Net of discounts and refunds, as Tango reports them."""
    ranked = defaultdict(Counter)
    for order in shop.counted:
        account = account_for(order, "USD")
        amounts = zip(account.units, account.gross, account.discounts, strict=True)
        sales = [(position, units, gross - off) for position, (units, gross, off) in enumerate(amounts)]
        sales += [(at, units, -back) for refund in account.refunds for at, units, back, *_ in refund.lines]
        for position, units, net in sales:
            item = order.lines[position].item
            ranked["products by units"][item.product_id] += units
            ranked["products by revenue"][item.product_id] += net
            ranked["categories by units"][item.category] += units
            ranked["categories by revenue"][item.category] += net
            ranked["customers by spend"][order.buyer.id] += net
            ranked["countries by revenue"][order.buyer.country] += net
        ranked["customers by orders"][order.buyer.id] += 1
        ranked["countries by orders"][order.buyer.country] += 1
    ranked["countries by customers"].update(buyer.country for buyer in {o.buyer for o in shop.counted})
    return ranked


def test_the_same_day_gives_the_same_shop_each_time_it_is_read():
    source = DemoSource(TODAY)
    assert read(source) == read(source) == demo()
    assert source.log.rows == source.log.total_rows == 60 + DEFAULT_ORDERS


@on_any_day
def test_all_time_figures_are_the_same_on_any_day_and_machine(today):
    shop = demo(today)
    assert rankings(shop) == rankings(demo())
    assert len(shop.counted) == 3_895
    assert sum(rankings(shop)["products by revenue"].values()) == 26_884_270


def test_no_ranking_has_a_tie_in_its_top_ten():
    for name, scores in rankings(demo()).items():
        with_runner_up = [score for _, score in scores.most_common(11)]
        assert len(set(with_runner_up)) == len(with_runner_up), name


@on_any_day
def test_two_years_of_orders_end_today(today):
    placed = [order.placed_at for order in demo(today).orders]
    assert placed == sorted(placed)
    assert (placed[0].date(), placed[-1].date()) == (today - timedelta(days=729), today)
    assert len({moment.date() for moment in placed}) > 720


def test_the_catalogue():
    products = demo().products
    assert [product.id for product in products] == [f"prod_{number:03}" for number in range(1, 61)]
    assert (products[0].sku, products[0].stock[-1].quantity) == ("TCH-AB-001", 42)
    assert len({product.sku for product in products}) == 60
    assert {"tech", "apparel", "home"} <= {product.category for product in products}
    assert len({product.supplier for product in products}) >= 5
    for product in products:
        assert 0 < product.cost < product.price
        assert product.description and product.tags and product.supplier in [each.name for each in SUPPLIERS]
        assert product.min_order % product.case_pack == 0


@on_any_day
def test_some_products_are_low_sold_out_dead_or_new(today):
    shop, now = demo(today), midnight(today)
    sold = sales_by_product(shop)
    stock = {product.id: product.stock[-1].quantity for product in shop.products}
    assert set(sold) == set(stock)
    assert sum(0 < units <= 5 for units in stock.values()) >= 5
    assert sum(units == 0 for units in stock.values()) == 2
    assert sum(stock[key] > 0 and (now - sold[key][-1]).days > 180 for key in stock) >= 3
    assert sum((now - sold[key][0]).days < 90 for key in stock) == 2


@on_any_day
def test_a_sold_out_product_says_since_when_and_sells_nothing_after(today):
    shop = demo(today)
    sold = sales_by_product(shop)
    for product in shop.products:
        assert product.stock[-1].at == midnight(today)
        if product.stock[-1].quantity == 0:
            ran_out = product.stock[0].at
            assert sold[product.id][-1] <= ran_out
            assert 5 <= (midnight(today) - ran_out).days < 30


@on_any_day
def test_weeks_and_years_have_seasons(today):
    days = [order.placed_at for order in demo(today).orders]
    weekdays, months = Counter(day.weekday() for day in days), Counter(day.month for day in days)
    assert weekdays[0] > 1.4 * weekdays[5]
    assert min(months[11], months[12]) > 1.3 * max(months[2], months[7])


def test_there_are_discounts_refunds_cancellations_and_countries():
    orders = demo().orders
    assert 400 < sum(order.discount > 0 for order in orders) < 1_000
    assert all(bool(order.discount) == bool(order.discount_code) for order in orders)
    outcomes = Counter(order.payment_status for order in orders)
    assert all(40 < outcomes[status] < 150 for status in ("refunded", "partially_refunded", "voided"))
    assert outcomes["voided"] == sum(order.status == "cancelled" for order in orders)
    assert len({order.buyer.country for order in orders}) == 8


def test_customers_can_be_told_apart_by_name_and_cannot_be_emailed():
    buyers = {order.buyer for order in demo().orders}
    assert len({buyer.name for buyer in buyers}) == len({buyer.id for buyer in buyers}) == len(buyers)
    assert all(buyer.email.endswith("@example.com") for buyer in buyers)


@on_any_day
def test_only_the_named_orders_are_stuck(today):
    orders = {order.number: order for order in demo(today).orders}
    waits = {
        number: (step.stage, (midnight(today) - step.at) / timedelta(hours=1))
        for number, order in orders.items()
        for step in order.fulfilments
        if step.stage in HOURS_ALLOWED
    }
    assert {number: wait for number, wait in waits.items() if wait[1] >= HOURS_ALLOWED[wait[0]]} == {
        "ord_pick_002": ("picking", 12),
        "ord_pack_003": ("packing", 7),
        "ord_carrier_004": ("carrier_handoff", 60),
        "ord_escalated_006": ("picking", 30),
    }
    assert [number for number in orders if orders[number].payment_status == "failed"] == ["ord_payfail_005"]
    assert not orders["ord_payfail_005"].fulfilments
    assert (orders["ord_clean_001"].status, orders["ord_clean_001"].payment_status) == ("delivered", "paid")


@given(
    today=st.dates(date(2000, 1, 1), date(2100, 12, 31)),
    orders=st.integers(0, 300),
    products=st.integers(1, 130),
    days=st.integers(1, 40) | st.integers(1, 1_100),
    customers=st.integers(1, 400),
)
def test_a_shop_of_any_size_is_whole(today, orders, products, days, customers):
    shop = read(DemoSource(today, orders, products, days, customers))
    prices = {product.id: product.price for product in shop.products}
    assert len(prices) == len({product.sku for product in shop.products}) == products
    assert len(shop.orders) == len({order.number for order in shop.orders}) == orders
    assert len({order.buyer.id for order in shop.orders}) == min(customers, orders)
    assert not orders or shop.counted[-1].placed_at.date() == today
    for order in shop.orders:
        assert (today - order.placed_at.date()).days < days
        assert all(order.placed_at <= moment <= midnight(today) for moment in times_of(order))
        assert order.lines and all(line.unit_price == prices[line.item.product_id] for line in order.lines)
        assert account_for(order, "USD").amounts.adjustments == 0
        assert sum(refund.amount for refund in order.refunds) <= order.total


def test_a_large_shop_streams():
    source = DemoSource(TODAY, orders=1_000_000, products=5_000, days=1_095, customers=300_000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in islice(source.records(), 25_000)) == 25_000
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 15_000_000


@pytest.mark.parametrize(
    "size", [{"orders": -1}, {"orders": 10**9}, {"products": 0}, {"days": 0}, {"customers": 0}], ids=str
)
def test_an_impossible_size_is_refused_with_the_range(size):
    with pytest.raises(BadRequest, match=r"Choose from \d+ to [\d,]+\."):
        DemoSource(TODAY, **size)
