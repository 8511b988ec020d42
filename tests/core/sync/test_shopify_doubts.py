"""Shopify's answers that must neither remove an order nor stop a healthy shop's sync."""

import json

import pytest

from tango_core import PlatformFault
from tests.core.sync.test_checks import without_reports
from tests.platforms.linked_shops import assert_equals_the_books, figures, first, later, link

pytestmark = pytest.mark.one_engine


def test_an_order_that_is_listed_but_not_sent_is_not_removed(start):
    fake = without_reports(start("shopify", orders=6, days=5))
    link(fake)
    before, sale, node = figures(), first(fake.books.sales), fake.objects.node
    fake.objects.node = lambda name: None if name.endswith(f"Order/{sale.id}") else node(name)
    with pytest.raises(PlatformFault, match="does not send it"):
        later(fake)
    assert figures() == before


def test_another_kind_of_event_removes_no_order_that_is_too_old_to_read_again(start):
    fake = start("shopify", orders=6, days=20)
    fake.scopes -= {"read_all_orders"}
    link(fake)
    later(fake, days=30)
    later(fake, days=20)
    before, sale, event = figures(), first(fake.books.sales), fake.objects._event
    fake.objects._deletions = lambda: [(fake.books.now, sale)]
    fake.objects._event = lambda each: event(each) | {"action": "note_created"}
    later(fake)
    assert figures() == before


@pytest.mark.parametrize(
    ("name", "code"),
    [("StartExport", "undefinedField"), ("Export(", "ACCESS_DENIED"), ("Export(", "undefinedField")],
)
def test_orders_are_paged_where_an_export_is_rejected(start, name, code):
    def rejected(request):
        if request.path.endswith(".json") and f" {name}" in json.loads(request.body)["query"][:30]:
            return 200, {"errors": [{"message": "No", "extensions": {"code": code}}]}, {}
        return None

    fake = start("shopify", orders=4)
    fake.meddle = rejected
    link(fake)
    assert_equals_the_books(fake)


def test_a_count_may_include_the_orders_that_are_out_of_sight(start):
    fake = start("shopify", orders=10, days=120)
    fake.scopes -= {"read_all_orders"}
    objects, root = fake.objects, fake.objects.root

    def count(_, limit, query=None):
        return {"count": len(objects._found(fake.books.sales.values(), objects._of_sale, query))}

    objects.root = lambda: root() | {"ordersCount": count}
    link(fake)
    fake.books.refund(first(fake.books.sales))
    fake.books.sell()
    assert later(fake).orders.new == 1
