"""What holds for every view: its notes, theme, width, keyboard and states, and that text stays text."""

import csv
import io
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tango_desktop.views import VIEWS
from tests.desktop.views.reading import IN_A_BROWSER, QUESTIONS, as_shown, notes, said, spots, table, tiles

pytestmark = IN_A_BROWSER
HOSTILE = "<img src=x onerror=document.title='ran'></script><!--"


def colours(chat):
    return chat.view.locator("body").evaluate(
        "body => [getComputedStyle(body).backgroundColor, getComputedStyle(body).color]"
    )


def test_there_is_a_question_for_every_view():
    assert {tool for tool, _ in QUESTIONS} == VIEWS.keys()


@pytest.mark.parametrize("width", [360, 900])
def test_each_fits_its_width_and_has_its_notes_and_a_table_behind_each_chart(chat, width):
    chat.page.set_viewport_size({"width": width, "height": 800})
    for tool, arguments in QUESTIONS:
        reply = chat.show(tool, arguments)
        # Those that say where the other rows are go once the view has fetched them.
        outdated = ("Rows 1 to", "styles has the first") if chat.calls else ()
        wanted = [note for note in as_shown(reply["notes"]) if not note.startswith(outdated)]
        assert wanted and notes(chat.view) == wanted
        for figure in chat.view.locator("figure:has(.chart)").all():
            expect(figure.locator("svg")).to_be_visible()
            figure.get_by_text("Table", exact=True).press("Enter")
            expect(figure.get_by_role("row").nth(1)).to_be_visible()
        outside = chat.view.locator("main *:not(.scrolls *, svg *)").evaluate_all(
            "all => all.filter(it => it.getBoundingClientRect().right > innerWidth).map(it => it.outerHTML)"
        )
        assert outside == [], tool


def test_it_follows_the_hosts_theme_and_colours_as_they_change(chat):
    chat.show(*QUESTIONS[0], theme="dark")
    assert colours(chat) == ["rgb(28, 29, 33)", "rgb(236, 236, 239)"]
    line = chat.view.locator('svg [aria-label="line"]').last
    expect(line).to_have_css("stroke", "rgb(124, 156, 255)")

    variables = {
        "--color-background-primary": "rgb(250, 249, 245)",
        "--color-text-primary": "rgb(20, 20, 19)",
    }
    chat.page.evaluate(
        "given => chat.bridge.setHostContext(given)", {"theme": "light", "styles": {"variables": variables}}
    )
    expect(line).to_have_css("stroke", "rgb(61, 99, 221)")
    assert colours(chat) == list(variables.values())
    assert chat.page.evaluate("chat.bridge.teardownResource({})") == {}


def test_the_keyboard_reaches_a_chart_reads_it_and_drills_down(chat):
    reply = chat.show("sales_report", {"group_by": "category"})
    keyboard = chat.page.keyboard
    chat.view.get_by_label("Measure").focus()
    keyboard.press("Tab")
    keyboard.press("ArrowDown")
    expect(chat.view.locator(".tip strong")).to_have_text(reply["rows"][1]["label"])
    keyboard.press("Tab")
    expect(chat.view.get_by_text("Table", exact=True)).to_be_focused()
    keyboard.press("Shift+Tab")
    keyboard.press("End")
    keyboard.press("Enter")
    chat.settle()
    assert chat.calls[-1][1]["where"] == [
        {"field": "category", "op": "in", "values": [reply["rows"][-1]["key"]]}
    ]
    expect(chat.view.get_by_role("heading", level=1)).to_be_focused()


def test_loading_errors_and_no_data_each_say_so(chat):
    chat.open("sales_report")
    expect(chat.view.get_by_role("status")).to_have_text("Loading the figures…")
    chat.page.evaluate("chat.bridge.sendToolCancelled({})")
    expect(chat.view.get_by_role("alert")).to_contain_text("cancelled")

    for tool in VIEWS:
        chat.show(tool, {"misspelt": 1})
        expect(chat.view.get_by_role("alert")).to_contain_text("Unknown argument misspelt")

    for tool in ("sales_report", "profit_report", "explain_sales_change", "customer_report"):
        chat.show(tool, {"from": "2001-01-01", "to": "2001-02-01"})
        expect(chat.view.locator(".empty")).to_contain_text("data")
        assert tiles(chat.view) == {}, "no data is not sales of zero"


def test_a_reply_of_another_shape_is_an_error_and_no_blank(chat):
    chat.open("sales_report")
    chat.deliver({}, chat.server.call_tool("get_shop_status", {}))
    expect(chat.view.get_by_role("alert")).to_contain_text("could not be drawn")


def test_a_host_that_passes_on_only_text_and_no_calls_gets_a_view_to_read(chat):
    result = chat.server.call_tool("sales_report", {"group_by": "product"})
    chat.open("sales_report", capabilities={})
    chat.deliver({"group_by": "product"}, result.model_copy(update={"structured_content": None}))
    assert len(said(chat.view)) == 25
    expect(chat.view.get_by_role("status")).to_contain_text("Showing only 25 of")
    expect(chat.view.get_by_label("Period")).to_have_count(0)
    expect(chat.view.get_by_role("button", disabled=False)).to_have_count(0)


def test_a_shops_text_stays_text(chat, imports):
    orders, products = io.StringIO(), io.StringIO()
    days = [date.today() - timedelta(ago) for ago in range(0, 500, 3)]
    csv.writer(orders).writerows(
        [
            ["order_id", "date", "sku", "name", "quantity", "unit_price", "customer", "channel", "currency"],
            *([day, day, "A", HOSTILE, 1 + day.day % 5, 10, HOSTILE, HOSTILE, "USD"] for day in days),
        ]
    )
    csv.writer(products).writerows(
        [["sku", "name", "stock", "cost", "category", "supplier"], ["A", HOSTILE, 1, 4, HOSTILE, HOSTILE]]
    )
    imports(orders.getvalue(), products.getvalue())
    named = 0
    for tool, arguments in QUESTIONS:
        chat.show(tool, arguments | ({"sku": "A"} if "sku" in arguments else {}))
        for spot in chat.view.locator(".spots button:first-child").all():
            spot.focus()
        named += HOSTILE.lower() in chat.view.locator("main").text_content().lower()
        assert chat.view.locator("img").count() == 0 and chat.page.frames[1].title() != "ran"
    assert named >= len(QUESTIONS) - 3

    chat.show("sales_report", {"group_by": "product"})
    assert table(chat.view)[0]["Product"] == HOSTILE
    spots(chat.view).first.hover()
    expect(chat.view.locator(".tip strong")).to_have_text(HOSTILE)
    spots(chat.view).first.click()
    expect(chat.view.get_by_role("list", name="Filters")).to_contain_text(HOSTILE)
