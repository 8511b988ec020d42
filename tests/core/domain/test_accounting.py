from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.accounts.sales import account_for
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.order_amounts import Amounts
from tango_core.domain.records import Item, Line, Order, Refund

DAY = datetime(2026, 1, 5)


def line(quantity, price, discount=0, returned_at=None):
    return Line(Item("MUG"), quantity, price and Decimal(price), Decimal(discount), returned_at)


def account(*lines, currency="USD", **facts):
    return account_for(Order("table", "1", DAY, lines, **facts), currency)


@pytest.mark.parametrize(
    ("currency", "price", "gross"),
    [("USD", "0.335", 101), ("JPY", "100.5", 302), ("KWD", "1.234", 3702), ("USD", "0.001", 0)],
)
def test_a_line_is_rounded_once_to_its_currency(currency, price, gross):
    assert account(line(3, price), currency=currency).amounts.gross == gross


@pytest.mark.parametrize(
    ("lines", "status", "amounts"),
    [
        ([line(2, "5"), line(-1, "5", "1")], "unknown", Amounts(1, 10_00, returns=4_00)),
        ([line(2, "5"), line(1, "0")], "unknown", Amounts(3, 10_00)),
        ([line(-2, "5")], "credit_note", Amounts(-2, returns=10_00)),
        ([line(1, "-5")], "credit_note", Amounts(-1, returns=5_00)),
        ([line(40, "0"), line(-7, "0")], "adjustment", Amounts()),
        ([line(3, None), line(-1, None)], "unknown", Amounts(2)),
        ([line(-1, None)], "credit_note", Amounts(-1)),
    ],
)
def test_what_a_document_is(lines, status, amounts):
    found = account(*lines)
    assert (found.status, found.amounts) == (status, amounts)


def test_a_free_order_counts_if_the_platform_states_its_total():
    found = account(line(1, "0"), status="shipped", total=Decimal(0))
    assert (found.status, found.amounts) == ("shipped", Amounts(1))


def test_an_orders_discount_is_spread_over_what_is_left_to_pay():
    found = account(line(1, "40", "10"), line(1, "10"), discount=Decimal(4))
    assert found.discounts == [13_00, 1_00]


def test_a_later_return_counts_on_its_own_day():
    later = datetime(2026, 2, 1)
    found = account(line(2, "5"), line(-1, "5", returned_at=later))
    assert found.amounts == Amounts(2, 10_00)
    assert [(each.at, each.amounts) for each in found.refunds] == [(later, Amounts(-1, returns=5_00))]


def test_a_refund_is_spread_and_units_come_back_only_with_the_last_of_it():
    halves = [Refund(Decimal(60)), Refund(Decimal(60))]
    found = account(line(2, "50"), shipping=Decimal(12), tax=Decimal(8), refunds=halves)
    half = Amounts(returns=50_00, shipping=-6_00, tax=-4_00)
    assert [each.amounts for each in found.refunds] == [half, half._replace(units=-2)]


def test_a_refund_without_prices_moves_no_sales():
    found = account(line(2, None), payment_status="refunded", refunds=[Refund(Decimal(60))])
    assert (found.priced, found.refunds[0].amount, found.refunds[0].amounts) == (False, 60_00, Amounts(-2))


def test_a_line_too_large_to_store_is_refused():
    with pytest.raises(UnreadableFile, match="Order 1 has a line worth over"):
        account(line(10**9, "10000"))


MONEY = st.decimals(0, 500, places=2)


@given(
    st.lists(st.builds(Line, st.just(Item()), st.integers(-3, 9), MONEY, MONEY), max_size=5),
    st.fixed_dictionaries(dict.fromkeys(("discount", "shipping", "tax", "tax_in_prices", "total"), MONEY)),
    st.lists(st.builds(Refund, MONEY), max_size=3),
)
def test_everything_adds_up_to_the_total_less_refunds(lines, charges, refunds):
    found = account(*lines, refunds=refunds, **charges)
    assert found.amounts.total == charges["total"] * 100
    assert found.amounts[:4] == tuple(map(sum, (found.units, found.gross, found.discounts, found.returns)))
    for given_back, refund in zip(refunds, found.refunds, strict=True):
        assert -refund.amounts.total == refund.amount == given_back.amount * 100
        assert sum(each.returns for each in refund.lines) == refund.amounts.returns


def goods(name, quantity, price, ships=True):
    return Line(Item(name, ships=ships), quantity, Decimal(price))


JACKET, FEE = goods("jacket", 1, "100"), goods("fee", 1, "5", ships=False)


@pytest.mark.parametrize(
    ("lines", "charges", "refund", "expected"),
    [
        ([JACKET, FEE], {}, "100", Amounts(-1, returns=100_00)),
        ([JACKET, FEE], {"tax": "8"}, "108", Amounts(-1, returns=100_00, tax=-8_00)),
        ([JACKET, FEE], {"tax": "8.40", "discount": "21"}, "88", Amounts(-1, returns=80_00, tax=-8_00)),
        ([JACKET, FEE], {"tax": "23", "shipping": "10"}, "120", Amounts(-1, returns=100_00, tax=-20_00)),
        ([JACKET, FEE], {"discount": "15"}, "85", Amounts(-1, returns=85_00)),
        ([JACKET, goods("cap", 1, "30")], {"discount": "15"}, "85", Amounts(-1, returns=85_00)),
        ([JACKET, JACKET], {}, "100", Amounts(-1, returns=100_00)),
        ([JACKET, FEE], {"shipping": "7"}, "7", Amounts(shipping=-7_00)),
        ([goods("mug", 3, "12"), JACKET], {}, "24", Amounts(-2, returns=24_00)),
        ([JACKET, goods("cap", 1, "30"), FEE], {}, "130", Amounts(-2, returns=130_00)),
    ],
)
def test_a_refund_that_comes_to_a_line_is_its_return(lines, charges, refund, expected):
    charges = {name: Decimal(amount) for name, amount in charges.items()}
    [found] = account(*lines, refunds=[Refund(Decimal(refund))], **charges).refunds
    assert (found.amounts, found.itemised) == (expected, True)


@pytest.mark.parametrize(("other", "refund"), [(goods("coat", 1, "100"), "100"), (FEE, "99")])
def test_a_refund_that_fits_two_lines_or_none_returns_no_unit(other, refund):
    [found] = account(JACKET, other, refunds=[Refund(Decimal(refund))]).refunds
    assert (found.amounts.units, found.itemised) == (0, False)


@pytest.mark.parametrize(("status", "expected"), [("pending", "not_paid"), ("shipped", "shipped")])
def test_a_lapsed_payment_is_no_sale_unless_the_goods_have_gone(status, expected):
    assert account(JACKET, status=status, payment_status="expired").status == expected


def test_no_tax_is_taken_out_of_a_gift_card():
    lines = goods("jacket", 1, "120"), Line(Item(name="Gift Card", ships=False), 1, Decimal(50))
    assert account(*lines, tax=Decimal(20), tax_in_prices=Decimal(20)).gross == [100_00, 50_00]
