"""A measure and a dimension need only their declarations."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tango_core.sales.query import Grouping, Selection, add_up, rows_in
from tango_core.store.snapshot import Snapshot
from tests.calls import serving
from tests.records import line, order, shop_with
from tests.support import ROOT

DECLARATIONS = {
    "_MEASURES = (\n": """Measure(
        "bulk_sales", "money", "line", lambda net_sales, quantity: net_sales * (quantity >= 10),
        "Of lines of ten or more.",
    ),""",
    "_DIMENSIONS = (\n": """Dimension("payment_status", "order", "As the source has it."),""",
}
REPORT = ["-m", "tango_desktop", "report", "--group-by", "payment_status", "--measures", "bulk_sales"]


@pytest.fixture
def shop():
    return shop_with(
        order(1, "2026-03-01", line("A", 10, 3), line("B", 1, 500), payment_status="paid"),
        order(2, "2026-03-02", line("A", 12, 3), payment_status="paid"),
        order(3, "2026-03-03", line("B", 20, 1.25), line("A", 9, 3), payment_status="pending"),
    )


@pytest.fixture
def source(tmp_path):
    for folder in ("tango_core", "tango_desktop", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    fields = tmp_path / "tango_core" / "domain" / "fields.py"
    text = fields.read_text(encoding="utf-8")
    for start, declaration in DECLARATIONS.items():
        text = text.replace(f"\n{start}", f"\n{start}{declaration}")
    fields.write_text(text, encoding="utf-8")
    return tmp_path


def python(source, *arguments):
    environment = os.environ | {"PYTHONPATH": str(source), "COLUMNS": "200"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=source, env=environment, capture_output=True, text=True, check=True
    ).stdout


def test_a_shop_stored_before_has_them_in_the_tools(shop, source, monkeypatch, request):
    monkeypatch.chdir(source)
    query = {"group_by": "payment_status", "measures": ["bulk_sales"]}
    rows = [{"key": key, "label": key, "bulkSales": sales} for key, sales in [("paid", 66), ("pending", 25)]]
    environment, revision = {"PYTHONPATH": str(source)}, shop.standing().revision

    with serving("--read-only", env=environment, prefix=["env"]) as server:
        if request.node.callspec.params["engine"] == "postgresql":
            assert "without `--read-only`" in server.refusal("sales_report", **query)
        else:
            assert server.ask("sales_report", **query)["rows"] == rows
    assert shop.standing().revision == revision

    with serving(env=environment, prefix=["env"]) as server:
        tools = {tool.name: tool for tool in server.list_tools().tools}
        arguments = tools["sales_report"].input_schema["properties"]
        assert "payment_status" in arguments["then_by"]["enum"]
        assert "bulk_sales" in arguments["measures"]["items"]["enum"]
        assert "Of lines of ten or more." in json.dumps(tools["sales_report"].output_schema)
        assert server.ask("sales_report", **query)["rows"] == rows
        where = [
            {"field": "payment_status", "op": "in", "values": ["paid"]},
            {"field": "bulk_sales", "op": "gte", "values": [31]},
        ]
        assert [each["id"] for each in server.ask("find_orders", where=where)["orders"]] == ["2"]


@pytest.mark.one_engine
def test_the_command_line_and_the_manual_have_them(shop, source):
    described = python(source, "-m", "tango_desktop", "report", "sales", "--help")
    assert "bulk_sales" in described and "payment_status" in described
    table = [row.split() for row in python(source, *REPORT).splitlines()]
    assert ["Payment", "status", "Bulk", "sales"] in table and ["pending", "25.00"] in table
    assert python(source, *REPORT, "--csv").splitlines() == [
        "key,label,bulkSales",
        "paid,paid,66.0",
        "pending,pending,25.0",
    ]
    python(source, "-m", "docs.write_reference")
    manual = (source / "docs" / "reference.md").read_text(encoding="utf-8")
    assert "| `bulk_sales` |  | Of lines of ten or more. |" in manual
    assert "| `payment_status` | As the source has it. |" in manual


def test_a_column_that_the_ledger_lacks_is_an_error(shop):
    with shop._database.reading() as connection:
        snapshot = Snapshot(connection, "mine")
        for question in [
            lambda: add_up(snapshot, Selection(), ["bulk_sales"]),
            lambda: add_up(snapshot, Selection(), ["net_sales"], Grouping(2, "payment_status")),
            lambda: add_up(snapshot, Selection().only(payment_status=[0]), ["net_sales"]),
            lambda: [rows["bulk_sales"] for rows in rows_in(snapshot, Selection(), ["units"], by_line=True)],
        ]:
            with pytest.raises(KeyError, match=r"bulk_sales|payment_status"):
                question()
