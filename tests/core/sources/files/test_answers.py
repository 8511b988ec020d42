"""What a file cannot decide is asked once, and remembered for its shop and header."""

from datetime import date

import pytest

import tango_core
from tango_core import BadRequest, UnreadableFile
from tango_core.domain.statuses import _WORDS, _key, standing
from tango_core.sales.models import SalesReportQuery
from tango_core.shops import registry
from tango_core.shops.outside import OutsideDatabase, preview_import
from tango_core.shops.shop_list import rename_shop
from tango_core.sources.files import ReadOptions
from tests.core.sources.files.samples import write_tables

pytestmark = pytest.mark.one_engine


@pytest.fixture
def bring(tmp_path):
    """Imports rows that start with the order's number, and gives the shop's net sales."""

    def bring(columns, *rows, shop="stall", name="sales.csv", **options):
        cells = (row.split(",", 1) for row in rows)
        dated = "date" in columns
        body = [f"{number},MUG,{'' if dated else '2026-05-01,'}{rest}" for number, rest in cells]
        (path := tmp_path / name).write_text(
            "\n".join([f"order_id,sku,{'' if dated else 'date,'}{columns}", *body]), "utf-8"
        )
        tango_core.import_files([path], shop=shop, options=ReadOptions(**options))
        return tango_core.open_shop(shop).sales_report(SalesReportQuery()).totals.net_sales

    return bring


def test_no_word_has_two_meanings():
    keys = [_key(word) for words in _WORDS.values() for word in {_key(each) for each in words.split()}]
    assert [key for key in keys if keys.count(key) > 1] == []


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("not_paid", "Angebot|Pro-Forma|PROFORMA|Devis|Estimate|wc-checkout-draft|Orçamento"),
        ("cancelled", "Storniert|Annulée|ANNULEE|Cancelled by buyer|CANCELED"),
        ("pending", "PartiallyShipped|wc-on-hold|Awaiting Fulfillment|En cours de préparation|NOT_STARTED"),
        ("shipped", "Shipped - Waiting for Pick Up|Versendet"),
        ("delivered", "Shipped - Delivered to Buyer|Livré|Zugestellt"),
    ],
)
def test_words_are_known_however_they_are_written(status, words):
    assert {standing(word).status for word in words.split("|")} == {status}


def test_unknown_statuses_are_all_named_and_asked_once(bring, tmp_path):
    columns, rows = "qty,price,status", ["1,1,10,paid", "2,1,20,Closed", "3,1,40,closed", "4,1,80,Muster"]
    with pytest.raises(UnreadableFile, match=r"'Closed' \(2 rows\), 'Muster' \(1 row\).*--status"):
        bring(columns, *rows)
    assert registry.shop_names() == ["demo"]
    assert bring(columns, *rows, statuses={"closed": "sale", "Muster": "quote"}) == 70
    assert preview_import([tmp_path / "sales.csv"]).totals.net_sales == 70
    rename_shop("stall", "market")
    assert bring(columns, "5,1,100,CLOSED", "6,1,200,Muster", shop="market") == 170
    assert bring(columns, "5,1,100,Closed", shop="market", statuses={"Closed": "cancelled"}) == 70
    with pytest.raises(UnreadableFile, match="Muster"):
        bring(columns, "6,1,200,Muster", shop="other")


def test_a_meaning_must_be_known(bring):
    with pytest.raises(BadRequest, match="does not know 'maybe'"):
        bring("qty,price,status", "1,1,10,7", statuses={"7": "maybe"})


def test_an_unknown_payment_is_asked_about(bring):
    columns, rows = "qty,price,status,payment status", ["1,1,10,open,yes", "2,1,20,open,Bounced"]
    with pytest.raises(UnreadableFile, match=r"'payment status'.*'Bounced'"):
        bring(columns, *rows)
    assert bring(columns, *rows, statuses={"Bounced": "quote"}) == 10


def test_a_quote_is_no_sale_in_a_column_of_types(bring):
    assert bring("qty,price,Document Type", "1,1,10,Invoice", "2,1,20,Estimate") == 10


@pytest.mark.parametrize("word", ["Quote", "draft", "failed"])
def test_what_was_no_sale_may_become_one(bring, word):
    assert bring("qty,price,status", "1,1,10,paid", f"2,1,20,{word}") == 10
    assert bring("qty,price,status", "2,1,20,paid") == 30


def test_a_served_database_says_how_to_answer(tmp_path):
    with pytest.raises(UnreadableFile, match=r"'3' \(1 row\).*SHOP_DB_STATUSES"):
        OutsideDatabase(write_tables(tmp_path, "db")).open("test")


def test_the_date_order_is_remembered_unless_a_file_shows_another(bring):
    def last_day(*rows, **options):
        bring("date,qty,price", *rows, **options)
        return tango_core.open_shop("stall").status().last_order_date

    assert last_day("1,01/02/2026,1,10", date_order="dmy") == date(2026, 2, 1)
    assert last_day("2,02/03/2026,1,10") == date(2026, 3, 2)
    assert last_day("3,05/04/2026,1,10", "4,04/25/2026,1,10") == date(2026, 5, 4)


def test_the_decimal_mark_is_remembered_unless_a_file_shows_another(bring):
    assert bring("qty,price", "1,1,1.200", decimal="comma") == 1200
    assert bring("qty,price", "2,1,1.300") == 2500
    assert bring("qty,price", "3,1,1.500", "4,1,2.50") == 2504


def test_the_discounts_unit_is_remembered_unless_a_file_shows_another(bring):
    columns = "qty,price,discount,total"
    assert bring(columns, "1,1,200,10,", discount="percent") == 180
    assert bring(columns, "2,1,200,2.50,") == 180 + 195
    assert bring(columns, "3,1,200,10,190") == 375 + 190
    assert bring(columns, "4,1,200,$10,") == 565 + 190


def test_a_series_of_files_stays_in_its_channel(bring):
    assert bring("qty,price", "1,1,10", name="ebay-March.csv", channel="eBay") == 10
    assert bring("qty,price", "1,1,5", name="stall.csv") == 15
    assert bring("qty,price", "1,1,10", "2,1,20", name="ebay_2026_04 (1).csv") == 35
    assert bring("qty,price", "1,1,7", name="ebay-May.csv", channel="eBay UK") == 42
    with pytest.raises(UnreadableFile, match="channels eBay and eBay UK"):
        bring("qty,price", "3,1,10", name="ebay-June.csv")
