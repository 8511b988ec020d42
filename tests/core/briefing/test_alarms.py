"""Changes, judged against the shop's own noise."""

from dataclasses import replace
from datetime import datetime, time, timedelta

import pytest

from tango_core import Order, Refund
from tango_core.briefing.briefing import Changes
from tango_core.briefing.history import History
from tango_core.domain.records import RefundedLine
from tests.core.briefing.steady import RANGE, TODAY, briefed, kinds, steady_orders
from tests.records import line, order, product, shop_with

pytestmark = pytest.mark.one_engine


def stopping(which, days=3):
    return lambda sku, ago: not (sku == which and ago <= days)


@pytest.mark.parametrize(
    ("seed", "goods"),
    [(1, RANGE), (2, {f"P{n}": (12 / n, 10 + n) for n in range(1, 60)}), (3, {"ONLY": (1.5, 40)})],
)
def test_a_steady_shop_raises_an_alarm_on_fewer_than_one_day_in_twenty(seed, goods):
    costs = [product(sku, price, cost=price / 2) for sku, (_, price) in goods.items()]
    shop = shop_with(*steady_orders(260, seed, goods), *costs)
    with shop._reading(600) as snapshot:
        days = [TODAY - timedelta(ago) for ago in range(1, 241)]
        alarms = [day for day in days if Changes(History.up_to(snapshot, day)).items]
    assert len(alarms) < len(days) / 20


@pytest.mark.parametrize("seed", range(5))
def test_a_best_seller_that_stops_is_caught_within_three_days(seed):
    briefing = briefed(*steady_orders(70, seed, pace=stopping("MUG")))
    [stop] = [item for item in briefing.items if item.kind == "stopped"]
    assert stop.title.startswith("Article MUG has not sold for ")
    # Five orders a day, of 1.2 units at 20.
    assert 0.6 * 360 < stop.money_at_stake < 1.7 * 360
    assert "product_sales" not in kinds(briefing)


def test_so_is_that_of_a_stall_that_opens_once_a_week():
    def pace(sku, ago):
        return 5 * (ago % 7 == 1 and stopping("MUG", 15)(sku, ago))

    [stop] = [item for item in briefed(*steady_orders(100, pace=pace)).items if item.kind == "stopped"]
    assert stop.title == "Article MUG has not sold for 21 days"


def test_so_is_one_in_a_table_of_one_row_a_day_and_one_whose_quantity_falls():
    def units(sku, ago):
        return 0 if sku == "A" and ago <= 3 else 4 if sku == "B" and ago <= 7 else 20 + ago % 3

    rows = [
        order(f"{sku}{ago}", str(TODAY - timedelta(ago)), line(sku, units(sku, ago)))
        for ago in range(1, 90)
        for sku in "ABCDE"
        if units(sku, ago)
    ]
    found = {item.kind: item for item in briefed(*rows).items}
    assert found["stopped"].title == "Article A has not sold for 3 days"
    assert found["product_sales"].title == "Article B is selling less than usual"


@pytest.mark.parametrize(
    ("fields", "next_step"),
    [
        ({"stock": 0}, "It is sold out, so order more."),
        ({"stock": 40}, "Tango counts 40 in stock, so check that it can be bought."),
        ({"status": "archived"}, None),
    ],
)
def test_the_next_step_goes_by_its_stock_and_an_archived_product_is_no_news(fields, next_step):
    briefing = briefed(*steady_orders(70, pace=stopping("MUG", 4)), product("MUG", 20, **fields))
    assert next((item.next_step for item in briefing.items if item.kind == "stopped"), None) == next_step


def test_a_style_that_stops_is_one_item_though_no_size_sells_enough_to_tell():
    sizes = {f"TEE-{size}": (0.8, 25) for size in ("XS", "S", "M", "L", "XL", "XXL")}
    orders = steady_orders(70, goods=RANGE | sizes, pace=lambda sku, ago: sku not in sizes or ago > 4)
    listed = [product(sku, 25, title="Tee", handle="tee", options=[sku[4:]]) for sku in sizes]
    [stop] = [item for item in briefed(*orders, *listed).items if item.kind == "stopped"]
    assert (stop.title, stop.product_family) == ("Tee has not sold for 4 days", "Tee")


def test_a_holiday_is_one_item_and_stops_no_product():
    goods = {sku: (4 * rate, price) for sku, (rate, price) in RANGE.items()}
    closed = steady_orders(70, goods=goods, ends=5)
    briefing = briefed(*closed, order("last", f"{TODAY - timedelta(1)}T12:00", line("TRAY"), channel="web"))
    assert kinds(briefing) == ["sales"] and briefing.week.verdict == "below"


def test_a_busy_week_is_news_of_the_shop_and_of_no_product():
    briefing = briefed(*steady_orders(pace=lambda _, ago: 2.5 if ago <= 7 else 1))
    assert kinds(briefing) == ["sales"] and "more than expected" in briefing.items[0].title
    assert briefing.items[0].money_at_stake == pytest.approx(briefing.week.sales - briefing.week.expected)


def test_last_years_peak_is_expected_again_and_its_absence_is_no_alarm():
    def peak(*weeks_ago):
        return steady_orders(430, pace=lambda _, ago: 3 if (ago - 1) // 7 in weeks_ago else 1)

    again, absent = briefed(*peak(0, 52), name="again"), briefed(*peak(52), name="absent")
    assert again.week.expected == pytest.approx(again.week.sales, rel=0.3)
    assert again.week.verdict == absent.week.verdict == "as_expected"


def test_a_product_that_takes_off_is_told_and_one_big_order_is_not():
    rising = briefed(*steady_orders(pace=lambda sku, ago: 5 if sku == "CUP" and ago <= 7 else 1))
    assert "Article CUP is selling more than usual" in [item.title for item in rising.items]
    bulk = order("bulk", f"{TODAY - timedelta(3)}T12:00", line("CUP", 500), channel="web")
    assert "product_sales" not in kinds(briefed(*steady_orders(), bulk, name="bulk"))


def test_a_margin_that_falls_is_told_with_what_it_cost():
    orders = steady_orders(price=lambda sku, ago: 0.7 if sku == "BOWL" and ago <= 7 else 1)
    [item] = [x for x in briefed(*orders, product("BOWL", 30, cost=15)).items if x.kind == "margin"]
    assert item.title == "The margin of Article BOWL fell to 29%" and item.detail.endswith("it was 50%.")
    week = [x.lines[0] for x in orders if (TODAY - x.placed_at.date()).days <= 7]
    units = sum(each.quantity for each in week if each.item.sku == "BOWL")
    assert item.money_at_stake == pytest.approx(units * (30 - 21), abs=0.01)


def test_returns_that_rise_are_told_and_one_big_return_is_not():
    def returning(share_lately, every=25):
        for number, each in enumerate(steady_orders(200)):
            [sold], back = each.lines, each.placed_at + timedelta(2)
            is_faulty = sold.item.sku == "JUG" and (TODAY - back.date()).days <= 20
            if number % (share_lately if is_faulty else every) or back.date() >= TODAY:
                yield each
            else:
                amount = sold.quantity * sold.unit_price
                yield replace(each, refunds=[Refund(amount, back, [RefundedLine(0, sold.quantity, amount)])])

    [item] = [x for x in briefed(*returning(2)).items if x.kind == "returns"]
    assert item.title.startswith("Returns of Article JUG rose to ")
    at = datetime.combine(TODAY - timedelta(2), time(12))
    credit = Order("table", "C1", at, [line("JUG", -300, 25)], channel="web")
    assert "returns" not in kinds(briefed(*returning(25), credit, name="once"))


def test_a_channel_whose_export_is_behind_is_named_and_drags_nothing_else_down():
    market = steady_orders(140, 1, {"LAMP": (6, 60), "MUG": (4, 20)}, ends=9, channel="amazon")
    briefing = briefed(*steady_orders(), *market)
    [item] = briefing.items
    assert (item.kind, item.channel) == ("stopped", "amazon") and "import a newer one" in item.next_step
    assert briefing.week.verdict == "as_expected"
    assert any("Nothing is expected of the amazon channel" in note for note in briefing.notes)


def test_a_day_of_small_orders_is_not_blamed_on_the_checkout():
    briefing = briefed(*steady_orders(70, price=lambda sku, ago: 0.1 if ago == 1 else 1))
    [low] = [item for item in briefing.items if item.kind == "sales"]
    assert low.next_step.startswith("The number of orders was within its usual range")


def test_a_day_without_orders_is_an_alarm_though_the_shop_has_had_holidays():
    goods = {"A": (25, 20), "B": (25, 20)}
    briefing = briefed(*steady_orders(200, 0, goods, lambda _, ago: ago not in (1, 36, 116, 181), ends=0))
    assert briefing.day.verdict == "below" and briefing.day.low > 0
    assert briefing.items[0].next_step == "Check that the shop and its checkout work."


@pytest.mark.parametrize("factor", [0, 5])
def test_a_best_sellers_move_is_no_news_of_the_others(factor):
    goods = {"HERO": (20, 25), "B": (10, 20), "C": (10, 20)}
    orders = steady_orders(100, 0, goods, lambda sku, ago: factor if sku == "HERO" and ago <= 7 else 1)
    assert {item.product_id for item in briefed(*orders).items} == {None, "HERO"}


def test_a_renamed_channel_or_sku_has_not_stopped():
    def renamed(each):
        if (TODAY - each.placed_at.date()).days > 5:
            return each
        [sold] = each.lines
        item = sold.item._replace(sku="MUG-01") if sold.item.sku == "MUG" else sold.item
        return replace(each, channel="Online Store", lines=[replace(sold, item=item)])

    assert briefed(*map(renamed, steady_orders())).items == []


@pytest.mark.parametrize("behind", [1, 3])
def test_the_week_holds_what_a_silent_channel_did_sell(behind):
    market = steady_orders(100, 1, {"LAMP": (30, 20)}, ends=1 + behind, channel="amazon")
    briefing = briefed(*(orders := [*steady_orders(100), *market]))
    assert [item.channel for item in briefing.items] == ["amazon"]
    assert briefing.week.orders == sum((TODAY - each.placed_at.date()).days <= 7 for each in orders)
    assert briefing.week.verdict == briefing.day.verdict == "as_expected"


@pytest.mark.parametrize(
    ("channel", "on_weekdays"),
    [("pos", (2, 2, 2, 2, 2, 0, 0)), ("pos", (0, 0, 0, 0, 0, 4, 0)), ("web", (0, 0, 0, 0, 2, 2, 0))],
)
def test_what_sells_on_some_weekdays_only_has_not_stopped_on_the_others(channel, on_weekdays):
    goods = {"CAKE": (10, 30), "MUG": (4, 20)}
    some_days = steady_orders(150, 3, goods, lambda _, ago: on_weekdays[ago % 7], channel=channel)
    shop = shop_with(*steady_orders(), *(replace(each, number=f"X{each.number}") for each in some_days))
    with shop._reading(600) as snapshot:
        days = [TODAY - timedelta(ago) for ago in range(1, 64)]
        alarms = [bool(Changes(History.up_to(snapshot, day)).items) for day in days]
    assert sum(alarms) < len(alarms) / 20


def test_one_bulk_order_does_not_swell_what_a_stop_costs():
    bulk = order("bulk", f"{TODAY - timedelta(30)}T12:00", line("MUG", 2_000, 20), channel="web")
    [stop] = [x for x in briefed(*steady_orders(pace=stopping("MUG")), bulk).items if x.kind == "stopped"]
    assert stop.money_at_stake < 1.7 * 360


def test_a_mistyped_price_is_told_where_no_cost_is_known():
    briefing = briefed(*steady_orders(price=lambda sku, ago: 0.1 if sku == "MUG" and ago <= 7 else 1))
    [item] = [each for each in briefing.items if each.product_id]
    assert item.title == "Article MUG sold for 90% less than usual" and "average_price" in item.how
    assert "margins, as the best sellers have no cost" in briefing.notes[0]


def test_orders_that_lack_a_rate_are_no_fall_in_sales():
    def abroad(each):
        is_left_out = (TODAY - each.placed_at.date()).days <= 3 and each.lines[0].item.sku == "MUG"
        return replace(each, currency="VND" if is_left_out else "USD")

    briefing = briefed(*map(abroad, steady_orders()))
    assert briefing.items == [] and briefing.day.verdict is None
    assert any(note.startswith("Left out") for note in briefing.notes)


def test_a_bulk_order_is_news_for_a_day_and_not_for_a_week():
    def with_bulk(ago):
        bulk = order("bulk", f"{TODAY - timedelta(ago)}T12:00", line("TRAY", 500, 15), channel="web")
        return briefed(*steady_orders(), bulk, name=f"ago{ago}")

    assert with_bulk(1).items[0].title.startswith("Yesterday: ")
    later = with_bulk(3)
    assert later.week.verdict == "above" and later.headline == "A quiet day: nothing needs you."
