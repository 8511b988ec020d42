"""A table's own totals check the reading of it."""

import random
from decimal import Decimal

import pytest

import tango_core
from tango_core.accounts.sales import account_for
from tango_core.domain.order_amounts import Amounts
from tango_core.sales.models import SalesReportQuery
from tests.core.sources.files.samples import write_tables

pytestmark = pytest.mark.one_engine


def table(columns, rows):
    """Each row is the order's number, then its cells. Every line is of another product."""
    cells = [row.split(",", 1) for row in rows.split()]
    body = (f"{number},2026-04-01,P{at},{rest}" for at, (number, rest) in enumerate(cells))
    return "\n".join([f"Order ID,Date,SKU,Quantity,{columns}", *body])


def figures(orders):
    accounts = [account_for(order, "USD") for order in orders if order.status != "cancelled"]
    parts = [each.amounts for account in accounts for each in (account, *account.refunds)]
    amounts = Amounts(*map(sum, zip(*parts, strict=True)))
    names = "gross", "net", "tax", "shipping", "adjustments"
    return tuple(getattr(amounts, name) / 100 for name in names)


# The figures are gross, net, tax, shipping and adjustments.
CASES = {
    "price is the line's": ("Item Price,Order Total", "1,3,30,30 2,1,10,10 3,2,20,20", (60, 60, 0, 0, 0)),
    "total on the first row": ("Price,Grand Total", "1,3,30,38 1,2,8, 2,1,10,10", (48, 48, 0, 0, 0)),
    "zeros below the total": ("Price,Total", "1,3,10,38 1,2,4,0 2,1,10,10", (48, 48, 0, 0, 0)),
    "line's price, unlisted fee": ("Price,Total", "1,3,30,35 2,1,10,15 3,2,20,25", (60, 60, 0, 0, 15)),
    "line's price, tax": ("Price,Tax,Total", "1,3,30,3,33 2,1,10,1,11", (40, 40, 4, 0, 0)),
    "below list": ("List Price,Line Total", "1,3,10,24 2,1,10,10 3,2,10,15", (60, 49, 0, 0, 0)),
    "above list": ("List Price,Line Total", "1,3,10,24 2,1,10,12 3,1,10,10", (52, 46, 0, 0, 0)),
    "two for one": ("Price,Amount", "1,2,10,10 2,3,10,24 3,1,10,10", (60, 44, 0, 0, 0)),
    "coupon": ("Price,Order Total", "1,1,10,25 1,2,10,25 2,1,10,10", (40, 35, 0, 0, 0)),
    "order's discount": ("Price,Discount,Total", "1,1,10,5,25 1,2,10,5,25 2,1,10,0,10", (40, 35, 0, 0, 0)),
    "line's discount": ("Price,Discount,Order Total", "1,1,10,5,20 1,2,10,5,20", (30, 20, 0, 0, 0)),
    "unit's discount": ("Price,Discount Amount,Total", "1,3,10,2,24 2,1,10,0,10", (40, 34, 0, 0, 0)),
    "percent": ("Price,Discount,Line Total", "1,2,20,10,36 2,1,10,0,10", (50, 46, 0, 0, 0)),
    "fraction": ("Price,Discount,Order Total", "1,2,20,0.25,30", (40, 30, 0, 0, 0)),
    "price after discount": ("Price,Discount,Order Total", "1,2,8,4,16 2,1,10,0,10", (26, 26, 0, 0, 0)),
    "subtotal before discount": (
        "Price,Discount,Subtotal,Shipping,Tax,Total",
        "1,1,10,5,30,4,2.50,31.50 1,2,10,5,30,4,2.50,31.50 2,1,10,0,10,4,1,15",
        (40, 35, 3.5, 8, 0),
    ),
    "markdown, then a coupon": (
        "Price,Line Total,Discount,Order Total",
        "1,1,10,8,5,23 1,2,10,20,5,23 2,1,10,10,0,10",
        (40, 33, 0, 0, 0),
    ),
    "line totals and a coupon": (
        "Line Total,Discount,Order Total",
        "1,1,10,5,25 1,2,20,5,25",
        (30, 25, 0, 0, 0),
    ),
    "order discount column": ("Price,Order Discount", "1,1,10,5 1,2,10,5", (30, 25, 0, 0, 0)),
    "unlisted tax": ("Price,Line Total", "1,3,10,36 1,1,5,6 2,1,10,12", (45, 45, 0, 0, 9)),
    "unlisted shipping": ("Price,Order Total", "1,3,10,34.95 2,1,10,17 3,5,20,100", (140, 140, 0, 0, 11.95)),
    "tax of each line": ("Price,VAT,Total", "1,1,10,2,12 1,2,10,4,24", (30, 30, 6, 0, 0)),
    "tax as a rate": ("Price,VAT,Total", "1,1,10,20,12 2,2,10,20,24", (30, 30, 6, 0, 0)),
    "rate and a coupon": ("Price,Tax Rate,Order Total", "1,1,10,20%,12 2,2,10,20%,18", (30, 25, 5, 0, 0)),
    "tax in the prices": (
        "Price,VAT,Total",
        "1,1,11.90,1.90,11.90 2,2,11.90,3.80,23.80",
        (30, 30, 5.7, 0, 0),
    ),
    "rate in the prices": ("Price,VAT %,Order Total", "1,1,12,20,12", (10, 10, 2, 0, 0)),
    "total before tax": ("Price,Amount,Tax", "1,1,10,10,0.83 2,2,10,20,1.65", (30, 30, 2.48, 0, 0)),
    "shipping is a method": ("Price,Shipping,Total", "1,1,10,Express,10", (10, 10, 0, 0, 0)),
    "shipping is the shop's cost": ("Price,Shipping Cost,Total", "1,1,10,3,10", (10, 10, 0, 0, 0)),
    "shipping without a total": ("Price,Shipping", "1,1,10,4 1,1,5,4 2,1,5,Free", (20, 20, 0, 4, 0)),
    "rounded price": ("Price,Line Total", "1,3,3.33,10.00", (10, 10, 0, 0, 0)),
    "rounded order": ("Price,Order Total", "1,3,3.33,10.00", (9.99, 9.99, 0, 0, 0.01)),
    "only totals": ("Total", "1,3,30 1,1,5", (35, 35, 0, 0, 0)),
    "only totals, with charges": ("Tax,Shipping,Total", "1,3,3,5,38 2,1,1,5,16", (40, 40, 4, 10, 0)),
    "totals never filled in": ("Price,Total", "1,3,10,0 2,1,10,0", (40, 40, 0, 0, 0)),
    "return": ("Price,Tax,Total", "1,3,10,3,33 2,-1,10,-1,-11", (30, 20, 2, 0, 0)),
    "return with tax inside": ("Price,VAT,Order Total", "1,3,12,6,36 2,-1,12,-2,-12", (30, 20, 4, 0, 0)),
    "return of a line's price": ("Price,Total", "1,3,30,30 2,-2,20,-20", (30, 10, 0, 0, 0)),
    "refunded, total emptied": ("Price,Total,Status", "1,3,10,0,refunded 2,1,10,14,paid", (40, 10, 0, 0, 4)),
    "subtotal alone": ("Subtotal,Discount Amount", "1,3,30,5", (30, 25, 0, 0, 0)),
    "sale price": ("Price,Sale Price", "1,3,10,8 2,1,10, 3,1,10,0", (50, 44, 0, 0, 0)),
    "price without tax": ("Price,Net Price,VAT,Total", "1,3,12,10,6,36", (30, 30, 6, 0, 0)),
    "discount as large as the fee": (
        "Price,Discount Amount,Total",
        "1,4,10,2,43 2,1,10,2,13 3,2,35,5,70",
        (120, 111, 0, 0, 15),
    ),
    "small share of a large order": (
        "Price,Discount,Total",
        "1,1,20,2,96 1,2,35,2,96 1,1,8,2,96",
        (98, 96, 0, 0, 0),
    ),
    "each line's Order Total": ("Price,Order Total", "1,2,10,20 1,1,5,5 2,1,10,10", (35, 35, 0, 0, 0)),
    "a method with a figure": ("Price,Shipping", "1,1,10,2-day 2,1,10,48", (20, 20, 0, 0, 0)),
    "one line back, after a coupon": (
        "Price,Order Total,Status",
        "1,2,10,27,paid 1,2,5,27,returned",
        (30, 18, 0, 0, 0),
    ),
    "order's refund": ("Price,Refund Amount,Total", "1,1,10,4,30 1,2,10,4,30 2,1,10,0,10", (40, 36, 0, 0, 0)),
    "lines' refunds": ("Price,Refunded Amount", "1,1,10,4 1,2,10,-10 2,1,10,", (40, 26, 0, 0, 0)),
    "total after its refund": ("Price,Refund Amount,Total", "1,3,10,4,26 2,1,10,0,10", (40, 36, 0, 0, 0)),
    "refunded, less a fee": ("Price,Refund Amount,Status", "1,3,10,27,refunded", (30, 3, 0, 0, 0)),
    "marked cancelled": (
        "Price,Cancelled At",
        "1,3,10,2026-04-02 2,1,10, 3,1,5,0000-00-00",
        (15, 15, 0, 0, 0),
    ),
    "marked returned": ("Price,Returned", "1,3,10,Y 1,1,5,N 2,1,10,no", (45, 15, 0, 0, 0)),
    "one line cancelled": ("Price,Cancelled", "1,3,10,yes 1,1,5,no", (5, 5, 0, 0, 0)),
    "only returns": ("Price,Tax,Total", "1,-3,30,-3,-33 2,-2,20,-2,-22", (0, -50, -5, 0, 0)),
    "cancelled": ("Price,Total,Status", "1,3,10,35,paid 2,1,10,0,cancelled", (30, 30, 0, 0, 5)),
    "refunded": ("Price,Tax,Total,Status", "1,3,10,3,33,refunded 2,1,10,1,11,paid", (40, 10, 1, 0, 0)),
}


@pytest.mark.parametrize(("columns", "rows", "expected"), CASES.values(), ids=CASES)
def test_the_totals_decide(read, columns, rows, expected):
    assert figures(read(table(columns, rows))) == expected


@pytest.mark.parametrize(
    ("columns", "rows", "named", "answer", "net"),
    [
        ("Price,Order Total", "1,1,10,17 2,3,10,26 3,1,5,9", "'Order Total'", {"order_total": ""}, 45),
        ("Price,Order Total", "1,2,10,20 1,1,5,25 2,1,10,10", "'Order Total'", {"order_total": ""}, 35),
        ("Price,Refunded", "1,3,10,4.50", "'Refunded'", {"refund": "Refunded"}, 25.5),
        ("Price,Total", "1,1,10,1000 2,3,10,3000", "'Total'", {"total": ""}, 40),
        (
            "Price,Line Total",
            "1,1,10,10 2,1,10,12 3,2,10,20",
            "'Line Total'",
            {"line_total": "Line Total"},
            42,
        ),
        ("Price,Discount,Line Total", "1,2,8,3.20,16", "'Line Total'", {"discount": ""}, 16),
    ],
)
def test_where_no_reading_fits_the_column_is_named(read, refusal, columns, rows, named, answer, net):
    assert named in refusal(table(columns, rows))
    assert figures(read(table(columns, rows), columns=answer))[1] == net


def test_a_discount_on_every_row_of_its_order_is_asked_about(read, refusal):
    text = table("Price,Discount Amount", "1,1,10,5 1,1,20,5 2,1,10,2 2,1,30,2 3,1,8,1 3,1,9,1")
    assert "`--discount order`" in refusal(text)
    assert [figures(read(text, discount=unit))[1] for unit in ("order", "amount")] == [79, 71]


def test_a_total_with_unlisted_shipping_does_not_decide_a_discounts_unit(read, refusal):
    text = table("Price,Discount,Order Total", "1,1,50,10,52 2,2,40,20,73 3,1,30,0,34")
    assert "`--discount percent`" in refusal(text)
    assert figures(read(text, discount="percent"))[1] == 139


@pytest.mark.parametrize(
    ("columns", "rows", "net"),
    [
        ("Price", "3,30 1,10 2,20", 60),
        ("Price,Total", "3,30,34 1,10,17 2,20,25", 60),
        ("Amount", "3,10 1,10 2,10", 60),
        # As in BikeStores, whose totals forget the quantities.
        ("Price,Order Total", "3,10,10 1,10,10 2,10,10", 60),
    ],
)
def test_one_products_prices_show_whether_they_are_for_a_unit(read, columns, rows, net):
    body = [f"{number},2026-04-01,MUG,{row}" for number, row in enumerate(rows.split(), 1)]
    assert figures(read("\n".join([f"Order,Date,SKU,Qty,{columns}", *body])))[1] == net


def test_a_refund_has_its_own_day_or_is_said_to_be_unknown(read):
    rows = "1,3,10,4,2026-05-02,partially_refunded 2,1,10,,,partially_refunded"
    orders = read(table("Price,Refund Amount,Refund Date,Status", rows))
    assert str(orders[0].refunds[0].at.date()) == "2026-05-02" and "by how much: 2." in orders.notes


def test_an_orders_total_does_not_price_its_lines(read):
    assert read(table("Order Total", "1,1,30 1,2,30"))[0].lines[0].unit_price is None


def test_a_total_in_the_table_of_orders(tmp_path):
    tables = {
        "orders": [
            ["id", "created_at", "shipping", "tax", "total"],
            [1, "2026-03-14", 5, 4, 47],
            [2, "2026-03-15", 0, 1, 9],
            [3, "2026-03-15", 5, 0, 5],
        ],
        "order_items": [
            ["order_id", "sku", "quantity", "price"],
            [1, "A", 3, 30],
            [1, "B", 2, 8],
            [2, "A", 1, 10],
        ],
    }
    tango_core.import_files([write_tables(tmp_path, "csv", tables)])
    totals = tango_core.open_shop().sales_report(SalesReportQuery()).totals
    assert (totals.gross_sales, totals.net_sales, totals.total_sales) == (48, 46, 56)


@pytest.mark.parametrize("seed", range(40))
def test_however_a_shop_writes_its_orders_they_come_to_the_same(read, seed):
    chance, cent = random.Random(seed), Decimal("0.01")
    is_line_price, is_first_only = chance.random() < 0.5, chance.random() < 0.5
    unit = chance.choice(["amount", "unit", "order", "percent", "fraction"])
    rows, net, paid = [], 0, 0
    for number in range(30):
        size, own, goods = chance.choice([0, 2, 5]), [], 0
        for _ in range(chance.randint(1, 3)):
            quantity, price = chance.randint(1, 4), Decimal(chance.randint(600, 9000)) / 100
            value = quantity * price
            off = {"amount": size, "unit": size * quantity, "order": 0}.get(unit, value * size / 100)
            goods += value - Decimal(off).quantize(cent, "ROUND_HALF_UP")
            own.append(
                f"{quantity},{value if is_line_price else price},{size / 100 if unit == 'fraction' else size}"
            )
        goods -= size if unit == "order" else 0
        tax, shipping = (goods * Decimal("0.0825")).quantize(cent), chance.choice([0, 5, 9])
        net, paid = net + goods, paid + goods + tax + shipping
        for at, cells in enumerate(own):
            charges = ",," if at and is_first_only else f"{tax},{shipping},{goods + tax + shipping}"
            rows.append(f"{number},{cells},{charges}")
    chance.shuffle(rows)
    found = figures(read(table("Price,Discount,Tax,Shipping,Total", " ".join(rows))))
    assert (found[1], round(sum(found[1:]), 2)) == (float(net), float(paid))
