"""A synced shop's unfinished day, set against an earlier one."""

from tests.calls import ask, notes
from tests.platforms.linked_shops import link, sync


def test_the_day_of_the_sync_is_compared_with_the_same_hours(start):
    fake = start("till")
    books = fake.books
    books.sales.clear()
    books.wait(hours=(9 - books.now.hour) % 24)
    variant = next(iter(books.variants.values()))
    for _ in range(4):
        books.sell([variant], 1)
        books.wait(hours=12)
    books.sell([variant], 1)
    books.wait(hours=1)
    link(fake)
    sync(fake)

    today = ask("get_shop_status")["asOf"][:10]
    report = ask("sales_report", from_=today, compare="previous_period", group_by="product")
    assert (report["totals"]["orders"], report["comparison"]["totals"]["orders"]) == (1, 1)
    assert report["rows"][0]["previous"]["units"] == 1
    assert ask("explain_sales_change", from_=today)["parts"]["orders"] == 0
    assert "the time of day of the last sync" in notes(report)
