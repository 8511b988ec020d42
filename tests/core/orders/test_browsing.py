from tango_core.orders.models import OrderQuery, OrderSearch
from tests.records import order, shop_with


def test_any_window_is_that_part_of_the_whole_list():
    shop = shop_with(
        *(
            order(number, f"2026-03-{1 + number * 7 % 5:02}", customer=f"C{number % 3}")
            for number in range(23)
        )
    )
    whole = [each.id for each in shop.find_orders(OrderQuery(status="delivered")).orders]
    for start in range(25):
        for query in (OrderSearch(limit=4), OrderSearch(limit=4, status="delivered")):
            found = shop.browse_orders(query.starting_at(start))
            assert ([each.id for each in found.orders], found.total_matches) == (whole[start : start + 4], 23)
    assert {each.id for each in shop.browse_orders(OrderSearch(search="#2")).orders} == {
        "2",
        "12",
        "20",
        "21",
        "22",
    }
    assert shop.browse_orders(OrderSearch(customer_id="C1")).total_matches == 8
