"""The fakes, and what Tango asks of them, against the types that Stripe and WooCommerce publish.

Shopify's fake needs no such test: it runs every query on the official schema.
"""

import re
from typing import get_args

import pytest
import stripe
from stripe import params

from tests.platforms.linked_shops import first, later, link
from tests.platforms.published import published

pytestmark = pytest.mark.one_engine

# Each list's objects and its parameters. The SDK is generated from Stripe's OpenAPI specification.
STRIPES = {
    "sessions": (stripe.checkout.Session, params.checkout.SessionListParams),
    **{
        listed: (getattr(stripe, name), getattr(params, f"{name}ListParams"))
        for listed in (
            *("charges", "invoices", "invoice_payments", "payment_intents", "refunds", "disputes"),
            *("credit_notes", "balance_transactions", "products", "prices", "events"),
        )
        if (name := listed.title().replace("_", "")[:-1])
    },
}
NESTED = {
    "line_items": stripe.LineItem,
    "lines": stripe.InvoiceLineItem,
    "price": stripe.Price,
    "payments": stripe.InvoicePayment,
}


def words_in(annotation):
    """Those of its literals, and its plain types."""
    parts = get_args(annotation)
    return {each for part in parts for each in words_in(part)} if parts else {annotation}


def assert_fits(row, kind):
    for name, value in row.items():
        allowed = words_in(kind.__annotations__[name])
        inner = NESTED.get(name) or (kind._inner_class_types or {}).get(name)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                inner and assert_fits(each, inner)
            elif any(isinstance(word, str) for word in allowed) and each is not None:
                assert each in allowed, (kind, name)
            else:
                # A decimal comes as text.
                assert type(each) in allowed or name.endswith("_decimal"), (kind, name)


def test_stripes_objects_and_tangos_requests_fit_stripes_sdk(start):
    fake = start("stripe", orders=25)
    fake.books.has_fees, fake.itemises_sales = True, False
    link(fake)
    for _ in range(40):
        fake.books.happen(False)
    later(fake)
    for listed, (kind, _) in STRIPES.items():
        for row in fake.rows(listed):
            assert_fits(row, kind)
    asked = [
        (listed, each.query) for each in fake.requests if (listed := each.path.split("/")[-1]) in STRIPES
    ]
    assert {listed for listed, _ in asked} == STRIPES.keys()
    for listed, query in asked:
        assert {name.partition("[")[0] for name in query} <= STRIPES[listed][1].__annotations__.keys()
    events = {value for _, query in asked for name, value in query.items() if name.startswith("types[")}
    assert len(events) == 20 and events <= words_in(stripe.Event.__annotations__["type"])


@pytest.fixture(scope="module")
def woocommerce_types():
    """The fields of each type, as TypeScript, from the package that WooCommerce's own admin is built on."""
    files = {f"{each}.d.ts": f"build-types/{each}/types.d.ts" for each in ("orders", "products", "reports")}
    folder = published("woocommerce", "@woocommerce/data@7.0.0", files)
    text = "".join((folder / name).read_text() for name in files)
    bodies = re.findall(r"^(?:export )?type (\w+)[^\n;]*\{\n(.*?)^\};", text, re.MULTILINE | re.DOTALL)
    return {name: dict(re.findall(r"^    (\w+)\??: (.*?);?$", body, re.MULTILINE)) for name, body in bodies}


def test_woocommerces_objects_fit_its_published_types(start, woocommerce_types):
    fake = start("woocommerce", orders=0)
    fake.books.refund(sale := fake.books.sell())
    span = {"after": "2000", "before": "3000", "interval": "day"}
    plain = {str: "string", int: "number", float: "number", bool: "boolean", type(None): ""}

    def unpublished(row, name):
        for field, value in row.items():
            if (kind := woocommerce_types[name].get(field)) is None:
                yield field
            elif kind.removesuffix("[]") in woocommerce_types:
                for each in value if isinstance(value, list) else [value]:
                    yield from unpublished(each, kind.removesuffix("[]"))
            elif re.match("string|number|boolean", kind):
                assert plain[type(value)] in kind, (name, field)

    # What the types leave out is in WooCommerce's REST reference, or in its PHP.
    dates = {
        f"date_{each}{zone}" for each in ("created", "modified", "paid", "completed") for zone in ("", "_gmt")
    }
    assert set(unpublished(fake._order(sale), "Order")) <= {*dates, "meta_data"}
    product = fake._product([first(fake.books.variants)]) | {"attributes": []}
    assert set(unpublished(product, "Product")) == {"cost_of_goods_sold"}
    assert set(unpublished(fake._analytics("revenue/stats", span)[1], "RevenueReportStat")) == set()
    assert set(unpublished(fake._analytics("revenue/stats", span)[1]["intervals"][0], "Interval")) == set()
    reported = fake._analytics("orders", span)[1][0]
    assert set(unpublished(reported, "OrderReport")) == {"parent_id", "total_sales", "date_paid"}
