import csv
import io

import pytest

from tests.calls import ask
from tests.records import line, order, product, shop_with
from tests.support import tango, tango_here, tango_json

HEADER = "order_id,date,sku,quantity,unit_price\n"


def test_tango_alone_shows_the_demo():
    assert "invented demo data" in tango().stdout


def test_importing_reports_what_it_read_and_never_doubles(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + "1,2025-01-02,A,1,5\n\n,,,,\n2,2025-01-03,A,1,5\n")
    (tmp_path / "b.csv").write_text(HEADER + "2,2025-01-03,A,3,5\n3,2025-01-04,A,1,5\n")
    first = tango_here("import", tmp_path / "a.csv", "--currency", "gbp").stdout
    assert "Orders: 2 new" in first and "Skipped" in first and "'my-shop' is now the active shop" in first
    assert tango_json("import", tmp_path / "b.csv", "--json")["orders"] == {
        "new": 1,
        "updated": 1,
        "unchanged": 0,
    }
    status = tango_json("status", "--json")
    assert (status["currency"], status["orders"], status["lastOrderDate"]) == ("GBP", 3, "2025-01-04")
    assert tango_json("call", "get_revenue_for_period")["data"][0]["revenue"] == 25
    tango_here("undo")
    assert tango_json("report", "--json")["totals"]["netSales"] == 10


def test_errors_are_a_sentence_on_stderr():
    for command, code in [
        (["import", "missing.csv"], 1),
        (["status", "--shop", "other"], 1),
        (["serve", "--shop", "other"], 1),
        (["call", "sales_report", "{period"], 1),
        (["undo"], 1),
        (["report", "inventory", "--group-by", "day"], 2),
    ]:
        done = tango_here(*command, code=code)
        assert done.stdout == "" and done.stderr
    assert "--from must be a real date" in tango_here("report", "--from", "yesterday", code=1).stderr


@pytest.mark.parametrize(
    ("kind", "tool"),
    [
        ("sales", "sales_report"),
        ("change", "explain_sales_change"),
        ("inventory", "inventory_report"),
        ("customers", "customer_report"),
        ("status", "get_shop_status"),
    ],
)
def test_a_report_gives_its_tools_answer_in_every_form(kind, tool):
    shop_with(product("A", stock=3), order(1, "2025-01-01", line("A", 1, 1234.5), customer="c", country="DE"))
    assert tango_json("report", kind, "--json") == ask(tool)
    figure = ("2025-01-01",) * 2 if kind == "status" else ("1,234.50", "1234.5")
    assert figure[0] in tango_here("report", kind).stdout
    assert figure[1] in tango_here("report", kind, "--format", "csv").stdout


def test_csv_has_every_row_and_a_shops_text_stays_text():
    names = ["=1+1", "@home", "[red]x[/red] \x1b[2J", *(f"Article {number}" for number in range(600))]
    shop_with(
        order(
            1,
            "2025-01-01",
            *(line(f"S{at}", 1, 999 - at, name) for at, name in enumerate(names)),
            line("R", -1),
        )
    )
    rows = list(csv.DictReader(io.StringIO(tango_here("report", "--group-by", "product", "--csv").stdout)))
    assert len(rows) == 604 and rows[-1]["netSales"] == "-10.0"
    assert [row["label"] for row in rows[:2]] == ["'=1+1", "'@home"]
    table = tango_here("report", "--group-by", "product", "--limit", 3).stdout
    assert "[red]x[/red]" in table and "\x1b" not in table
