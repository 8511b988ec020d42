"""Monthly sheets, returns, payments and copies: each sale counts once, in any order of import."""

import random
from collections import Counter
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import permutations

import pytest

import tango_core
from tango_core import Buyer, Order, Refund, UnreadableFile
from tango_core.sources.files import ReadOptions
from tests.calls import ask
from tests.records import line, order, shop_with
from tests.support import tango_here

LINES = "order_id,date,sku,quantity,unit_price,customer,status"
PAYMENTS = "id,Created (UTC),Amount,Amount Refunded,Currency,Status,Customer Email,Description"


@pytest.fixture
def bring(tmp_path):
    def bring(rows, name="shop.csv", shop="mine", **options):
        """Rows are separated by spaces, and may leave out their last cells."""
        header, *rows = rows.split("\n") if "\n" in rows else (LINES, *rows.split())
        rows = [row + "," * (header.count(",") - row.count(",")) for row in rows]
        (path := tmp_path / name).write_text("\n".join([header, *rows]))
        return tango_core.import_files([path], shop=shop, currency="USD", options=ReadOptions(**options))

    return bring


def figures(shop="mine"):
    report = ask("sales_report", shop, group_by="month")
    months = [row["netSales"] for row in report["rows"]]
    return report["totals"]["orders"], report["totals"]["units"], months


SALE = "1,2026-01-05,A,2,10,Ann 1,2026-01-05,B,1,5,Ann"
STORIES = {
    "numbers start again": (
        ["1,2026-01-05,A,1,10,Ann 2,2026-01-09,A,1,10,Bo", "1,2026-02-05,A,1,10,Ann 2,2026-02-09,B,1,5,Cy"],
        (4, 4, [20, 15]),
    ),
    "and there are no customers": (
        ["1,2026-01-05,A,1,10 2,2026-01-09,A,2,10", "1,2026-02-03,A,3,10 2,2026-02-09,A,1,10"],
        (4, 7, [30, 40]),
    ),
    "each day": (
        ["1,2026-01-05,A,1,10 2,2026-01-05,A,1,10", "1,2026-01-06,B,1,5 2,2026-01-06,A,1,10"],
        (4, 4, [35]),
    ),
    "within a file": (["1,2026-01-05,A,1,10 2,2026-01-09,A,1,10 1,2026-02-05,A,1,10"], (3, 3, [20, 10])),
    "and a return is of the latest": (
        ["1,2026-01-05,A,1,10,,cancelled", "1,2026-02-07,A,2,10", "1,2026-03-01,A,-1,10"],
        (1, 1, [0, 20, -10]),
    ),
    "two returns": ([SALE, "1,2026-02-01,A,-1,10", "1,2026-03-01,A,-1,10"], (1, 1, [25, -10, -10])),
    "two on one day": ([SALE, "1,2026-02-01,A,-1,10", "1,2026-02-01,B,-1,5"], (1, 1, [25, -15])),
    "one return in two files": ([f"{SALE} 1,2026-02-01,A,-1,10", "1,2026-02-01,A,-1,10"], (1, 2, [25, -10])),
    "on the sale's day": ([f"{SALE} 1,2026-01-05,A,-1,10", "1,2026-01-05,A,-1,10"], (1, 2, [15])),
    "one of them with another": (
        [f"{SALE} 1,2026-02-01,A,-1,10", "1,2026-02-01,A,-1,10 1,2026-02-01,B,-1,5"],
        (1, 1, [25, -15]),
    ),
    "an older sheet": ([SALE, f"{SALE} 1,2026-02-01,A,-1,10"], (1, 2, [25, -10])),
    "an exchange": ([SALE, "1,2026-02-01,A,-1,10 1,2026-02-01,C,1,12"], (1, 3, [25, 2])),
    "in the sale's file too": (
        [f"{SALE} 1,2026-02-01,A,-1,10 1,2026-02-01,C,1,12", "1,2026-02-01,A,-1,10 1,2026-02-01,C,1,12"],
        (1, 3, [25, 2]),
    ),
    "on its day": ([SALE, "1,2026-01-05,A,-1,10 1,2026-01-05,C,1,12"], (1, 3, [27])),
    "whose goods come back": (
        [SALE, "1,2026-02-01,A,-1,10 1,2026-02-01,C,1,12", "1,2026-03-01,C,-1,12"],
        (1, 2, [25, 2, -12]),
    ),
    "a refund of a cancelled order": (
        ["1,2026-01-05,A,2,10,,cancelled 2,2026-01-06,B,1,5", "1,2026-01-09,A,-2,10,,refunded"],
        (1, 1, [5]),
    ),
    "of a cancelled line": (
        ["1,2026-01-05,A,2,10,,cancelled 1,2026-01-05,B,1,5,,paid 1,2026-01-09,A,-2,10"],
        (1, 1, [5]),
    ),
    "a full refund takes the rest": (
        ["1,2026-01-05,A,2,10,,refunded 1,2026-01-05,B,1,5,,refunded", "1,2026-02-01,A,-1,10"],
        (1, 0, [10, -10]),
    ),
    "a refunded row is no full refund": ([f"{SALE} 1,2026-02-01,A,-1,10,,refunded"], (1, 2, [25, -10])),
    "a refund without a minus sign": ([SALE, "1,2026-02-01,A,1,10,Ann,refunded"], (1, 2, [25, -10])),
    "in the same file": ([f"{SALE} 1,2026-02-01,A,2,10,,refunded"], (1, 1, [25, -20])),
    "returns without prices": ([SALE, "order_id,date,sku,quantity\n1,2026-02-01,A,-1"], (1, 2, [25, -10])),
    "a quote that became an order": (
        ["1,2026-01-05,A,1,10,,quote", "1,2026-01-05,A,1,10,,paid"],
        (1, 1, [10]),
    ),
    "zeros lost": (["007,2026-01-05,A,1,10", "7,2026-01-05,A,1,10 8,2026-01-06,A,1,10"], (2, 2, [20])),
    "where the rest differs": (["007,2026-01-05,A,1,10,Ann", "7,2026-01-05,B,1,5,Bo"], (2, 2, [15])),
    "one product every month": (
        ["1,2026-01-05,A,1,10 2,2026-01-09,A,1,10", "1,2026-02-03,A,1,10 2,2026-02-11,A,1,10"],
        (4, 4, [20, 20]),
    ),
    "and every day": (
        ["1,2026-01-05,A,1,10 2,2026-01-05,A,2,10", "1,2026-01-06,A,1,10 2,2026-01-06,A,1,10"],
        (4, 5, [50]),
    ),
    "a whole line after a part": (
        [SALE, "1,2026-02-01,A,-1,10", "1,2026-03-01,A,-2,10"],
        (1, 1, [25, -10, -10]),
    ),
    "all in one file": ([f"{SALE} 1,2026-02-01,A,-1,10 1,2026-03-01,A,-2,10"], (1, 1, [25, -10, -10])),
    "a sheet from before the refund": (
        ["1,2026-01-05,A,1,10,,paid", "1,2026-01-05,A,1,10,,refunded"],
        (1, 0, [0]),
    ),
    "a cancelled order's bare refund": (
        ["1,2026-01-05,A,2,10,,cancelled 2,2026-01-06,B,1,5", "1,2026-01-09,REFUND,-1,20"],
        (1, 1, [5]),
    ),
    "under another name": (
        ["1,2026-01-05,A,2,10,Ann,cancelled 2,2026-01-06,B,1,5", "1,2026-01-09,A,-2,10,Anne"],
        (1, 1, [5]),
    ),
    "on a credit note": (
        ["1,2026-01-05,A,2,10,,cancelled 2,2026-01-06,B,1,5", "C1,2026-01-09,A,-2,10"],
        (1, 1, [5]),
    ),
    "unless it was ordered again": (
        ["1,2026-01-05,A,2,10,Ann,cancelled 2,2026-01-06,A,2,10,Ann", "C7,2026-02-09,A,-2,10,Ann"],
        (1, 0, [20, -20]),
    ),
    "a refunded order's credit note": (
        ["1,2026-01-05,A,2,10,Ann,refunded", "C7,2026-02-09,A,-2,10,Ann"],
        (1, 0, [20, -20]),
    ),
    "an order cut in two": (
        ["1,2026-01-04,A,1,10 2,2026-01-05,A,1,10", "2,2026-01-05,B,1,5 3,2026-01-06,A,1,10"],
        (3, 4, [35]),
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_files_join_in_any_order_and_again(bring, story):
    files, expected = STORIES[story]
    for turn, named in enumerate(permutations(enumerate(files))):
        for _ in range(2):
            for number, rows in named:
                bring(rows, f"sheet {number}.csv", f"shop {turn}")
            assert figures(f"shop {turn}") == expected
        assert tango_core.open_shop(f"shop {turn}").check() == []


@pytest.mark.parametrize("story", STORIES)
def test_an_export_and_an_undo_keep_the_figures(bring, story, tmp_path):
    files, expected = STORIES[story]
    before = []
    for number, rows in enumerate(files):
        bring(rows, f"sheet {number}.csv")
        before.append(figures())
    tango_here("export", tmp_path / "out")
    tango_core.import_files([tmp_path / "out"], shop="copy")
    assert figures("copy") == expected
    for number, rows in enumerate(files):
        bring(rows, f"sheet {number}.csv", "copy")
    assert figures("copy") == expected
    for earlier in reversed(before[:-1]):
        tango_core.open_shop("mine").undo()
        assert figures() == earlier


OTHERS = "2,2026-01-02,B,1,5,Bo 3,2026-01-30,B,1,5,Cy"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (SALE, "1,2026-01-05,A,3,10,Ann", (1, 3, [30])),
        (SALE, "1,2026-01-05,C,1,7,Ann", (1, 1, [7])),
        (SALE, SALE.replace("Ann", "Anne"), (1, 3, [25])),
        (SALE, SALE.replace("01-05", "01-15"), (1, 3, [25])),
        (f"{SALE} {OTHERS}", f"1,2026-02-05,A,1,10,Ann {OTHERS}", (3, 3, [10, 10])),
        (f"{SALE} {OTHERS}", f"1,2026-01-15,C,1,7,Di {OTHERS}", (3, 3, [17])),
        (f"{SALE} 1,2026-01-09,A,-1,10 {OTHERS}", f"{SALE} {OTHERS}", (3, 5, [35])),
        (f"{SALE} 1,2026-01-09,A,-1,10", f"{SALE} 1,2026-01-08,A,-1,10", (1, 2, [15])),
        (f"C1,2026-01-09,A,-1,10 {OTHERS}", f"C1,2026-01-10,A,-1,10 {OTHERS}", (2, 1, [0])),
    ],
)
def test_a_corrected_order_replaces_itself(bring, before, after, expected):
    bring(before)
    bring(after, "corrected.csv")
    assert figures() == expected


def test_a_refund_row_gives_back_its_tax(bring):
    header = "order_id,date,sku,quantity,unit_price,tax,total,status"
    bring(f"{header}\n1,2026-03-04,A,2,10,2,22,Paid\n1,2026-04-09,A,2,10,2,22,Refunded")
    assert [row["totalSales"] for row in ask("sales_report", group_by="month")["rows"]] == [22, -22]


def test_a_correction_among_reused_numbers_replaces_only_its_month(bring):
    bring("1,2026-01-05,A,1,10 2,2026-01-09,B,1,5")
    bring("1,2026-02-05,A,1,10 2,2026-02-09,C,1,7")
    bring("1,2026-02-04,A,1,10 2,2026-02-09,C,1,7")
    assert figures() == (4, 4, [15, 17])


@pytest.mark.parametrize(("answer", "expected"), [("different", (6, 6, [15, 15, 15])), ("same", None)])
def test_identical_sheets_of_two_months_ask_once(bring, answer, expected):
    january = "1,2026-01-05,A,1,10,Ann 2,2026-01-15,B,1,5,Bo"
    bring(january)
    with pytest.raises(UnreadableFile, match="order 1 is dated 2026-02-05, and stored under 2026-01-05"):
        bring(january.replace("-01-", "-02-"))
    assert figures() == (2, 2, [15])
    bring(january.replace("-01-", "-02-"), lookalikes=answer)
    bring(january.replace("-01-", "-03-" if expected else "-02-"))
    assert figures() == (expected or (2, 2, [15]))


@pytest.mark.parametrize("seed", range(4))
def test_random_books_add_up_however_they_are_filed(bring, seed):
    chance, files, net = random.Random(seed), {}, Counter()
    for month in (1, 2, 3):
        for number in range(1, 13):
            day, customer = date(2026, month, chance.randint(1, 28)), f"P{month}-{number}"
            sku, units, price = chance.choice("ABC"), chance.randint(2, 5), chance.randint(1, 30)
            rows = [(day, sku, units)]
            for days in chance.sample(range(1, 50), chance.choice([0, 0, 1, 2])):
                rows += [(day + timedelta(days), sku, -1), (day + timedelta(days), "X", 1)][
                    : chance.randint(1, 2)
                ]
            for at, sku, units in rows:
                net[at.month] += units * price
                for name in {f"month {at.month}", "whole year", *(["changes"] if at > day else [])}:
                    files.setdefault(name, []).append(f"{number},{at},{sku},{units},{price},{customer}")
    for name in chance.sample(sorted(files), len(files)):
        bring(" ".join(files[name]), f"{name}.csv")
    orders, _, months = figures()
    assert (orders, months) == (36, [net[month] for month in range(1, max(net) + 1)])


def web_order(number=1001, at="2026-04-01T10:00-05:00", email="ann@example.com", **fields):
    bought = [line("A", 1, 30), line("B", 1, 10)]
    fields = {"status": "shipped", "currency": "USD", "total": Decimal(40)} | fields
    return Order("woocommerce", str(number), datetime.fromisoformat(at), bought, Buyer(email=email), **fields)


@pytest.mark.parametrize("payment_first", [False, True])
@pytest.mark.parametrize(
    ("stored", "payment", "expected"),
    [
        (web_order(references=["ch_1"]), "ch_1,2026-04-20 09:00,38.00,0,eur,Paid", (1, 40)),
        (web_order(), "ch_1,2026-04-20 09:00,40.00,0,usd,Paid,,Shop - Order 1001", (1, 40)),
        (web_order(), "ch_1,2026-04-02 09:00,40.00,0,usd,Paid,ANN@example.com", (1, 40)),
        (web_order(email=""), "ch_1,2026-04-01 15:01,40.00,0,usd,Paid", (1, 40)),
        (web_order(), "ch_1,2026-04-01 15:00,40.00,10.00,usd,Paid,ann@example.com", (1, 30)),
        (
            web_order(refunds=[Refund(Decimal(10))]),
            "ch_1,2026-04-01 15:00,40,10,usd,Paid,ann@example.com",
            (1, 30),
        ),
        (web_order(status="cancelled"), "ch_1,2026-04-01 15:00,40,40,usd,Refunded,ann@example.com", (0, 0)),
        (web_order(), "ch_1,2026-04-01 15:00,40.00,0,usd,Paid,bo@example.com", (2, 80)),
        (web_order(), "ch_1,2026-05-01 15:00,40.00,0,usd,Paid,ann@example.com", (2, 80)),
        (web_order(references=["ch_2"]), "ch_1,2026-04-01 15:00,40.00,0,usd,Paid,ann@example.com", (2, 80)),
    ],
)
def test_a_payment_and_its_order_are_one_sale(bring, stored, payment, expected, payment_first):
    steps = [lambda: shop_with(stored), lambda: bring(f"{PAYMENTS}\n{payment}")]
    for step in reversed(steps) if payment_first else steps:
        step()
    totals = ask("sales_report")["totals"]
    assert (totals["orders"], totals["totalSales"]) == expected


def test_a_payment_that_refunds_the_rest_brings_no_unit_back_twice(bring):
    shop_with(web_order(payment_status="refunded", refunds=[Refund(Decimal(39))]))
    bring(f"{PAYMENTS}\nch_1,2026-04-01 15:00,40,40,usd,Refunded,ann@example.com")
    assert figures() == (1, 0, [0])


def test_a_payment_counts_again_once_its_order_is_undone(bring):
    bring(f"{PAYMENTS}\nch_1,2026-04-01 15:00,40.00,0,usd,Paid,ann@example.com")
    shop_with(web_order()).undo()
    assert figures()[::2] == (1, [40])


@pytest.mark.parametrize(("answer", "orders"), [("same", 2), ("different", 4)])
def test_payments_that_only_have_the_amount_and_day_of_orders_ask_once(bring, answer, orders):
    bring("1,2026-04-01,A,1,40 2,2026-05-01,A,1,40")
    payments = f"{PAYMENTS}\nch_1,2026-04-01 15:00,40.00,0,usd,Paid"
    with pytest.raises(UnreadableFile, match="1 Stripe payment, such as ch_1, may have paid"):
        bring(payments)
    bring(payments, lookalikes=answer)
    notes = bring(payments.replace("ch_1,2026-04", "ch_2,2026-05")).notes
    assert any("As you answered before" in note for note in notes)
    assert figures()[0] == orders


@pytest.mark.parametrize("table_first", [False, True])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("#1001,2026-04-02,A,1,30 #1001,2026-04-02,B,1,10", (1, 2, [40])),
        ("1001,2026-04-01,A,1,30 1001,2026-04-01,B,1,10 1001,2026-05-01,B,-1,10", (1, 1, [40, -10])),
        ("1001,2026-05-01,B,-1,10", (1, 1, [40, -10])),
        ("1001,2026-04-01,JAM,1,3", (2, 3, [43])),
    ],
)
def test_a_table_of_a_platforms_orders_adds_only_what_is_new(bring, rows, expected, table_first):
    steps = [lambda: shop_with(web_order()), lambda: bring(rows)]
    for step in reversed(steps) if table_first else steps:
        step()
    assert figures() == expected


def test_a_return_that_the_platform_has_refunded_is_not_taken_off_again(bring):
    shop_with(web_order(refunds=[Refund(Decimal(10))]))
    bring("1001,2026-05-01,B,-1,10")
    assert figures() == (1, 1, [40, -10])


def spent():
    return sorted(row["netSales"] for row in ask("sales_report", group_by="customer")["rows"])


@pytest.mark.parametrize(
    ("buyers", "expected", "undone"),
    [
        ([Buyer("77", email="ann@example.com"), Buyer(email="Ann@Example.com"), Buyer("77")], [30], [10, 10]),
        ([Buyer("007", "Ann"), Buyer("7", "Ann")], [20], [10]),
        ([Buyer("007", "Ann"), Buyer("7", "Bo")], [10, 10], [10]),
        ([Buyer(key, email="till@example.com") for key in ("1", "2", "")], [10, 10, 10], [20]),
    ],
)
def test_one_person_is_one_customer_until_the_tie_is_undone(buyers, expected, undone):
    for number, buyer in reversed(list(enumerate(buyers))):
        shop = shop_with(order(number, "2026-01-05", buyer=buyer))
    assert spent() == expected
    shop.undo()
    assert spent() == undone


def test_a_joined_customer_is_found_by_email_and_counted_once():
    ann = Buyer(email="ann@example.com", country="DE")
    shop_with(order(1, "2026-01-05", buyer=ann._replace(id="77")), order(2, "2026-01-06", buyer=ann))
    shop_with(tango_core.Customer(datetime(2026, 1, 7), ann))
    assert ask("find_orders", customer_name="ann@example.com")["totalMatches"] == 2
    assert ask("get_shop_status")["customers"] == 1
