from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.domain import money
from tango_core.domain.errors import BadRequest

AMOUNTS = st.integers(-(10**14), 10**14)
WEIGHTS = st.lists(st.integers(0, 5) | st.integers(0, 10**12), min_size=1, max_size=30)


@given(AMOUNTS, WEIGHTS)
def test_shares_add_up_and_each_is_within_a_unit_of_its_due(amount, weights):
    shares = money.spread(amount, weights)
    assert sum(shares) == amount
    weights = weights if any(weights) else [1] * len(weights)
    for share, weight in zip(shares, weights, strict=True):
        assert abs(share - Fraction(amount * weight, sum(weights))) < 1


@given(AMOUNTS, WEIGHTS)
def test_a_refund_is_spread_as_the_mirror_of_its_sale(amount, weights):
    assert money.spread(-amount, weights) == [-share for share in money.spread(amount, weights)]


@given(WEIGHTS.filter(any))
def test_a_full_refund_gives_each_line_its_own_worth(weights):
    assert money.spread(sum(weights), weights) == weights


@given(st.integers(-50, 50) | AMOUNTS, st.integers(-1_000, 1_000).filter(bool))
def test_division_rounds_halves_away_from_zero(numerator, denominator):
    expected = (Decimal(numerator) / denominator).to_integral_value(ROUND_HALF_UP)
    assert money.divide(numerator, denominator) == expected


@given(AMOUNTS, st.sampled_from([("USD", 2), ("JPY", 0), ("KWD", 3), ("XXX", 2)]))
def test_an_amount_prints_exactly_in_major_units(minor, currency):
    code, places = currency
    major = Decimal(minor).scaleb(-places)
    assert Decimal(repr(money.to_major(minor, code))) == major
    assert money.to_micros(major) == minor * money.micros_per_minor(code)


@pytest.mark.parametrize(
    ("price", "micros"), [("19.99", 19_990_000), ("0.004", 4_000), ("0.0000005", 1), ("-0.0000005", -1)]
)
def test_prices_are_kept_in_millionths(price, micros):
    assert money.to_micros(Decimal(price)) == micros


def test_an_unknown_price_stays_unknown():
    assert [money.from_micros(micros) for micros in (None, 0, 89_990_000)] == [None, 0, 89.99]


@pytest.mark.parametrize(
    ("code", "shop", "counts"),
    [("USD", "USD", True), ("EUR", "USD", False), ("XXX", "USD", True), ("XXX", "JPY", False)],
)
def test_which_amounts_are_in_the_shops_currency(code, shop, counts):
    assert money.is_in_currency(code, shop) is counts


def test_a_currency_code_is_tidied_or_refused():
    assert money.currency_code(" eur ") == "EUR"
    for text in ("", "$", "euro", "ABC"):
        with pytest.raises(BadRequest, match="such as USD"):
            money.currency_code(text)


@pytest.mark.parametrize(
    ("now", "before", "change"),
    [(150, 100, 50), (0, 8, -100), (4, 3, 33.3), (17, 16, 6.3), (15, 16, -6.2), (5, 0, None), (5, -2, None)],
)
def test_percent_change(now, before, change):
    assert money.percent_change(now, before) == change
