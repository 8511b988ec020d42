"""The view of the briefing."""

from playwright.sync_api import expect

from tests.desktop.views.reading import IN_A_BROWSER, dollars, table, tiles

pytestmark = IN_A_BROWSER


def test_it_shows_the_replys_day_items_and_days(chat):
    reply = chat.show("get_briefing")
    assert dollars(reply["day"]["sales"]) in tiles(chat.view)["Yesterday"]
    items = chat.view.get_by_role("list", name="What needs a look")
    expect(items.get_by_role("heading")).to_have_text([item["title"] for item in reply["items"]])
    expect(items.get_by_role("listitem").first).to_contain_text(dollars(reply["items"][0]["moneyAtStake"]))
    assert [row["Sales"] for row in table(chat.view)] == [dollars(day["sales"]) for day in reply["days"]]
    expect(items.get_by_role("button")).to_have_count(0)


def test_an_item_is_handed_to_the_model_by_its_number_where_the_host_takes_messages(chat):
    chat.show("get_briefing", capabilities={"serverTools": {}, "message": {"text": {}}})
    chat.view.get_by_role("button", name="Look into it").nth(1).click()
    chat.page.wait_for_function("chat.told.length")
    assert chat.page.evaluate("chat.told.at(-1)")[0]["text"] == "Look into item 2 of the briefing."
