"""Numbers, dates and ids as people write them."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.sources.files import cells

pytestmark = pytest.mark.one_engine


def table(**columns):
    count = len(next(iter(columns.values())))
    usual = {"order_id": range(count), "date": "2026-01-05", "sku": "MUG", "quantity": "1", "price": "2"}
    filled = [[value] * count if isinstance(value, str) else value for value in (usual | columns).values()]
    return "\n".join("\t".join(map(str, row)) for row in [usual | columns, *zip(*filled, strict=True)])


def prices(orders):
    return [order.lines[0].unit_price for order in orders]


def days(orders):
    return [order.placed_at.date().isoformat() for order in orders]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, "1234.5") for cell in ("1,234.50", "1.234,50", "1 234,5", "1\u202f234,50", "1'234.50")],
        *[(cell, "8") for cell in ("$8.00", "8,00 €", "EUR 8", "Rs.8", "8,-", "+8")],
        *[(cell, "-1.6") for cell in ("-$1.60", "$-1.60", "(1.60)", "1.60-", "−1,60")],
        ("1,23,456.00", "123456"),
        ("0.001", "0.001"),
        ("1e-03", "0.001"),
        ("1.250E+01", "12.5"),
        (".5", "0.5"),
    ],
)
def test_amounts(read, cell, value):
    assert prices(read(table(price=[cell]))) == [Decimal(value)]


@pytest.mark.parametrize("cell", ["abc", "1.2.3", "12k", "5%", "--1", "1-2", "50¢", "inf", "#REF!", "9" * 13])
def test_what_is_no_amount_is_refused(refusal, cell):
    assert f"shop.csv, row 3, column 'price': '{cell}' is not" in refusal(table(price=["1", cell]))


def test_an_amount_that_lost_its_last_digits_is_refused(refusal):
    assert "'1.23E+06' was rounded by a spreadsheet" in refusal(table(price=["1.23E+06"]))


def test_unseen_characters_do_not_make_another_product(read):
    orders = read(table(sku=["MUG 1", "MUG\xa01", "\u200bMUG 1\ufeff"]))
    assert {order.lines[0].item.sku for order in orders} == {"MUG 1"}


def test_the_file_or_the_option_settles_the_decimal_mark(read, refusal):
    assert prices(read(table(price=["1.234", "2.50"])))[0] == Decimal("1.234")
    assert prices(read(table(price=["1.234", "2,50"])))[0] == 1234
    assert "--decimal comma" in refusal(table(price=["1.234", "2"]))
    assert prices(read(table(price=["1.234"]), decimal="comma")) == [1234]
    assert "does not fit `--decimal comma`" in refusal(table(price=["2.50"]), decimal="comma")


def test_quantities(read, refusal):
    orders = read(table(quantity=["2.0", "1,200"], price="2.50"))
    assert [order.lines[0].quantity for order in orders] == [2, 1200]
    assert "the quantity is missing" in refusal(table(quantity=[""]))


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2026-01-31 14:30:05 -0700", "2026-01-31T14:30:05-07:00"),
        ("2026-01-31T14:30:00Z", "2026-01-31T14:30:00+00:00"),
        ("31/01/2026 14:30", "2026-01-31T14:30:00"),
        ("1/31/26 2:30 PM", "2026-01-31T14:30:00"),
        ("1/31/2026 12:05 am", "2026-01-31T00:05:00"),
        ("46053.5", "2026-01-31T12:00:00"),
        *[
            (cell, "2026-01-31T00:00:00")
            for cell in ("31.01.2026", "2026/1/31", "31-Jan-26", "January 31st, 2026", "31. Januar 2026")
        ],
    ],
)
def test_dates(read, cell, moment):
    assert read(table(date=[cell]))[0].placed_at.isoformat() == moment


@pytest.mark.parametrize(
    "cell", ["soon", "2026-02-30", "31/31/2026", "Jan 2026", "0001-01-01", "####", "99999999999 Jan 2026"]
)
def test_what_is_no_date_is_refused(refusal, cell):
    assert f"row 2, column 'date': '{cell}' is not a date" in refusal(table(date=[cell]))


def test_the_whole_column_or_the_option_settles_day_and_month(read, refusal):
    early = ["01/02/2026"] * 1_200
    assert days(read(table(date=[*early, "13/02/2026"])))[0] == "2026-02-01"
    assert days(read(table(date=[*early, "02/13/2026"])))[0] == "2026-01-02"
    assert "--date-order" in refusal(table(date=early))
    assert "dates of both kinds" in refusal(table(date=["01/02/2026", "13/02/2026", "02/13/2026"]))
    assert days(read(table(date=["01/02/2026"]), date_order="mdy")) == ["2026-01-02"]
    assert "does not fit" in refusal(table(date=["13/02/2026"]), date_order="mdy")


def test_ids_keep_their_zeros_and_lose_a_spreadsheets_dress(read):
    orders = read(table(sku=["007", "'007", '="007"', "17850.0", "1E5", "1.0"]))
    assert [order.lines[0].item.sku for order in orders] == ["007", "007", "007", "17850", "1E5", "1.0"]


@pytest.mark.parametrize("column", ["order_id", "sku", "customer_id"])
def test_an_id_that_a_spreadsheet_rounded_is_refused(refusal, column):
    assert f"row 2, column '{column}': '5.12E+12' is a long number" in refusal(
        table(**{column: ["5.12E+12"]})
    )


PIECES = st.sampled_from([*" \xa0\n'=\"-aé\u0301", "n/a", "100", ".0", "1E+5"])


@given(st.lists(st.lists(PIECES, max_size=3).map("".join), min_size=1, max_size=3))
def test_a_column_at_once_reads_as_its_cells_do(column):
    if quick := cells.texts_at_once(column):
        assert quick == list(map(cells.text, column))
    if quick := cells.identifiers_at_once(column):
        assert quick == list(map(cells.identifier, column))
