"""`--html`: the same views, as files that open with no server and no network."""

import pytest
from playwright.sync_api import expect

from tests.desktop.views.reading import IN_A_BROWSER, dollars, notes, said, table, tiles
from tests.support import tango_here, tango_json

pytestmark = IN_A_BROWSER


@pytest.fixture
def saved(page, tmp_path):
    def saving(*command):
        path = tmp_path / f"{len(list(tmp_path.glob('*.html')))}.html"
        assert path.name in tango_here(*command, "--html", path).stdout
        page.goto(path.as_uri())
        return path.read_text("utf-8")

    return saving


def test_a_page_shows_what_the_chat_does(saved, page, chat):
    for command, tool, arguments in [
        (
            "report --group-by month --then-by category",
            "sales_report",
            {"group_by": "month", "then_by": "category"},
        ),
        ("report profit --period last_month", "profit_report", {"period": "last_month"}),
        ("report change", "explain_sales_change", {}),
        ("report customers", "customer_report", {}),
        ("forecast --sku prod_010", "forecast_demand", {"sku": "prod_010"}),
    ]:
        chat.show(tool, arguments)
        in_the_chat = tiles(chat.view), said(chat.view), table(chat.view)
        text = saved(*command.split())
        assert (tiles(page), said(page), table(page)) == in_the_chat
        assert "This is invented demo data" in notes(page)[0]
        expect(page.get_by_role("table").first).to_be_visible()
        expect(page.get_by_role("button", disabled=False)).to_have_count(0)
        assert len(text.encode()) < 600_000 and "Observable, Inc." in text


def test_a_saved_buy_list_has_every_line_and_nothing_to_edit_or_press(saved, page):
    saved("plan", "--budget", "2000")
    plan = tango_json("plan", "--budget", "2000", "--json")
    assert tiles(page)["Cost"] == [dollars(plan["totals"]["cost"])]
    assert [(row["SKU"], row["Quantity"]) for row in table(page, "Every line")] == [
        (line["sku"], f"{line['quantity']:g}") for line in plan["lines"]
    ]
    in_grids = [f"{size['quantity']:g}" for style in plan["styles"] for size in style["sizes"]]
    assert page.locator(".sizes data").all_inner_texts() == in_grids
    expect(page.locator("input, button")).to_have_count(0)


def test_a_page_has_every_row_and_follows_the_systems_theme(saved, page):
    page.emulate_media(color_scheme="dark")
    command = "report", "--group-by", "day", "--period", "last_12_months"
    saved(*command)
    rows = tango_json(*command, "--json")["rows"]
    assert [row["Net sales"] for row in table(page)] == [dollars(row["netSales"]) for row in rows]
    expect(page.locator("body")).to_have_css("background-color", "rgb(28, 29, 33)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_page_holds_no_address_and_runs_no_name(saved, page, imports):
    name = "</script><img src=x onerror=document.title='ran'><!-- {title}"
    imports(
        "order_id,date,sku,name,quantity,unit_price,email,currency\n"
        f"1,2025-01-05,A,{name},1,100,ann@example.com,USD\n"
    )
    text = saved("report", "--group-by", "product", "--then-by", "customer", "--customer", "ann@example.com")
    assert "example.com" not in text
    assert said(page)[0].startswith(f"{name} · ")
    assert (page.title(), page.locator("img").count()) == ("Sales: own", 0)


@pytest.mark.parametrize(
    ("words", "code", "why"),
    [
        (["inventory"], 2, "has no chart"),
        (["--json"], 2, "leave out --json"),
        (["--group-by", "nothing"], 1, "--group-by"),
    ],
)
def test_a_refused_report_writes_no_file(tmp_path, words, code, why):
    assert why in tango_here("report", *words, "--html", tmp_path / "page.html", code=code).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_file_is_never_replaced(tmp_path):
    (path := tmp_path / "page.html").write_text("mine")
    assert "Choose another name" in tango_here("report", "--html", path, code=1).stderr
    assert path.read_text() == "mine"
