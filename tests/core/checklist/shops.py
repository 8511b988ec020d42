"""A shop that lacks something of each kind."""

from datetime import date, timedelta

from tests.records import line, order, product, shop_with


def days_ago(days):
    return str(date.today() - timedelta(days))


def shop_with_gaps():
    """Its latest 12 months sold 1,000: jeans 500, the mug 300, the cap 150 and the pen 50."""
    return shop_with(
        product("J30", 100, 5, title="Jeans - 30", vendor="Mill"),
        product("J32", 100, 5, title="Jeans - 32", vendor="Mill"),
        product("J34", 100, 5, title="Jeans - 34", vendor="Mill"),
        product("MUG", 10, 20, 4, title="Mug", vendor="Kiln"),
        product("CAP", 15, None, 6, title="Cap"),
        product("PEN", 5, 9, title="Pen"),
        order(1, days_ago(500), line("OLD", 1, 9000)),
        order(2, days_ago(9), line("J30", 2, 100), line("MUG", 30, 10)),
        order(3, days_ago(2), line("J32", 3, 100), line("CAP", 10, 15), line("PEN", 10, 5)),
    )
