"""A table as people save it reads like a clean one, or is refused at the row that is wrong."""

import csv
import io
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tango_core.domain.errors import TangoError
from tango_core.sources.files import limits, spool
from tango_core.sources.files.containers import delimited

pytestmark = pytest.mark.one_engine
HEADER = "order_id,date,sku,quantity,unit_price\n"
ROWS = "1,2026-01-05,MUG,2,12.50\n1,2026-01-05,PEN,1,3.00\n2,2026-01-17,MUG,1,12.50\n"
CLEAN = HEADER + ROWS


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("\ufeff" + CLEAN, id="byte-order mark"),
        pytest.param(CLEAN.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(CLEAN.replace("\n", "\r"), id="CR"),
        pytest.param(CLEAN.rstrip(), id="no last line end"),
        pytest.param(CLEAN.replace(",", ";").replace(".", ","), id="semicolons and decimal commas"),
        pytest.param("sep=;\n" + CLEAN.replace(",", ";"), id="separator line"),
        pytest.param(CLEAN.replace(",", "\t"), id="tabs"),
        pytest.param(CLEAN.replace(",", "|"), id="bars"),
        pytest.param(CLEAN.replace(",", " , "), id="padded"),
        pytest.param(CLEAN.replace("\n", ",\n"), id="separator after every row"),
        pytest.param(HEADER + ROWS.replace("\n", ",\n"), id="separator after data rows"),
        pytest.param('Sales; "all", 2026\n\n' + CLEAN, id="title"),
        pytest.param(f"```csv\n{CLEAN}```\n", id="pasted from a chat"),
        pytest.param("Order #,ORDER DATE,Stock-Code,Qty,UnitPrice\n" + ROWS, id="other names"),
        pytest.param(HEADER + "".join(f'"{row}"\n' for row in ROWS.split()), id="each row in one cell"),
    ],
)
def test_saved_another_way(read, content):
    assert read(content) == read(CLEAN)


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ("\n", "empty row"),
        (", ,,,\n", "empty row"),
        ("\ufeff" + HEADER, "repeated header"),
        ("Total,,,4,28.00\n", "totals row"),
        (",,Grand total:,4 items,USD 28.00\n", "totals row"),
        ("# Made by the till\n", "remark outside the table"),
    ],
)
def test_what_is_not_data_is_skipped_and_reported(read, extra, reason):
    orders = read(CLEAN + extra)
    assert orders == read(CLEAN)
    assert orders.log.skipped == {reason: 1}
    assert orders.log.rows == orders.log.total_rows == 3


def test_a_totals_row_is_not_a_product_but_a_product_may_be_named_total(read):
    assert [product.sku for product in read("sku,stock\nMUG,4\nTotal,4\n")] == ["MUG"]
    assert [product.title for product in read("sku,name,stock\nT-1,Total,4\n")] == ["Total"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "3,2026-01-18,MUG,1,12,50\n", "row 5: it has 6 cells where the table has 5"),
        (CLEAN + "3,2026-01-18,MU", "row 5: it has 3 cells"),
        (HEADER + "3,2026-01-18,MUG,1,12,\n" + ROWS, "row 2: it has 6 cells"),
        (CLEAN + '3,2026-01-18,"MUG,1,12.50\n', "row 5: a quote is never closed"),
        (CLEAN + '3,2026-01-18,"MUG" 2,1,12.50\n', "row 5: its quotes do not pair up"),
        ("Title\n\n" + CLEAN + ",2026-01-18,MUG,1,1\n", "row 7, column 'order_id': the cell is empty"),
        ("", "is empty"),
        ("a,b\n1,2\n", "no header that Tango knows (found: a, b)"),
        ("title\n" * limits.HEADER_WITHIN_ROWS + CLEAN, "no header that Tango knows"),
        ("date,sku,quantity,price\n2026-01-05,MUG,1,2\n", "has no order_id column"),
        (HEADER.replace("\n", ",Quantity\n"), "two columns named 'quantity'"),
    ],
)
def test_refused(refusal, content, message):
    assert refusal(content).startswith("shop.csv")
    assert message in refusal(content)


def test_a_header_alone_is_said_to_be_so(read):
    assert read(HEADER) == []
    assert "no rows" in read(HEADER).notes


@pytest.mark.parametrize(("moved", "block_rows"), [(0, 100), (20, 100), (3_000, 100_000), (3_000, 100)])
def test_scattered_rows_make_whole_orders(read, monkeypatch, moved, block_rows):
    monkeypatch.setattr(delimited, "_STRETCH_CHARACTERS", 1_000)
    monkeypatch.setattr(spool, "BLOCK_ROWS", block_rows)
    chance = random.Random(moved)
    rows = [(str(number // 3), f"SKU{number}") for number in range(3_000)]
    for _ in range(moved):
        rows.insert(chance.randrange(3_000), rows.pop(chance.randrange(3_000)))
    wanted = {}
    for number, sku in rows:
        wanted.setdefault(number, []).append(sku)

    orders = read(HEADER + "".join(f"{number},2026-01-05,{sku},1,2\n" for number, sku in rows))

    assert len(orders) == 1_000
    assert {order.number: [line.item.sku for line in order.lines] for order in orders} == wanted


def test_an_order_longer_than_a_batch_is_whole_up_to_the_limit(read, refusal, monkeypatch):
    content = CLEAN + "3,2026-01-18,MUG,1,1\n" * 1_700
    assert [len(order.lines) for order in read(content)] == [2, 1, 1_700]
    monkeypatch.setattr(limits, "MAX_ROWS_PER_GROUP", 1_000)
    assert "row 5, column 'order_id': over 1,000 rows" in refusal(content)


def test_names_stay_text(read):
    names = ["=1+1", "Robert'); DROP TABLE x", "[red]Mug", 'Pizza 12"', "a\0b", "two\nlines", "Cafe\u0301"]
    content = io.StringIO()
    csv.writer(content).writerows([["sku", "name"], *enumerate(names)])
    titles = [product.title for product in read(content.getvalue())]
    assert titles == [*names[:4], "a b", "two lines", "Café"]


SAMPLES = [
    CLEAN,
    "order_id,date,sku,quantity,price,discount,status\n1,13/01/2026 2:00 pm,A,2,€1.50,5%,returned\n",
    "sku,name,price,stock,location\nA,Mug,1.50,4,Shop\nA,Mug,1.50,2,Depot\n",
    "Name,Created at,Financial Status,Subtotal,Shipping,Taxes,Total,Discount Amount,Tax 1 Name,"
    "Lineitem quantity,Lineitem name,Lineitem price\n#1,2026-01-05,paid,9,5,2,14,1,VAT 20%,1,Mug,10\n",
    "Handle,Title,Option1 Value,Variant Price,Variant Inventory Qty\nmug,Mug,Red,4,2\nmug,,Blue,4,1\n",
    "Handle,Title,SKU,COO,Shop,Depot\nmug,Mug,A,,4,not stocked\n",
]
DAMAGE = st.sampled_from([*',;"\n\r\0-.%0 9(e€²٣', "", "1e-99", "9" * 30, "Total", "\n,,\n"])


@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(1, 70), st.integers(0, 4), DAMAGE), max_size=4)
)
def test_a_damaged_file_is_read_or_refused_cleanly(read, content, edits):
    for from_end, length, text in edits:
        at = max(len(content) - from_end, 0)
        content = content[:at] + text + content[at + length :]
    with suppress(TangoError):
        log = read(content).log
        assert log.rows == log.total_rows
