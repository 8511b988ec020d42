"""WooCommerce's REST API: offset paging, times without offsets, and stock edits that leave no trace."""

import re
from collections import Counter
from datetime import UTC, datetime
from urllib.parse import urlencode

from tests.platforms.server import Fake, money
from tests.platforms.woocommerce_keys import refusal_of

_STATUSES = {"open": "processing", "held": "packed", "shipped": "completed"}
_ANALYTICS = "/wp-json/wc-analytics/reports/"


def _missing(code):
    return 404, {"code": code, "message": "Not found.", "data": {"status": 404}}, {}


class FakeWooCommerce(Fake):
    name, secrets = "woocommerce", {"key": "ck_5d1e77", "secret": "cs_a83f02"}

    def __init__(self, books):
        super().__init__(books)
        self.lists_all_refunds = self.has_analytics = True
        # The parameters that a plugin drops, the orders that it hides from lists, and its largest page.
        self.ignores, self.hidden, self.largest_page = set(), set(), 100
        # What WordPress takes its own address to be, and what its host keeps from it.
        self.is_ssl, self.home = True, self.url.removeprefix("http://")
        self.drops_the_header = self.drops_signatures = False
        self.nonces = set()
        # Stock by family, for those whose variations share it.
        self.pools = {}
        # Fields to add to an order or a product, or to replace, by its id.
        self.amended = {}

    def answer(self, request):
        assert request.method == "GET"
        query, books = request.query, self.books
        if request.path == "/wp-json/":
            return 200, {"name": "Fake &amp; Sons", "gmt_offset": -8, "timezone_string": books.zone.key}, {}
        if refusal := refusal_of(request, self):
            return refusal
        query = {name: value for name, value in query.items() if name not in self.ignores}
        if self.has_analytics and request.path.startswith(_ANALYTICS):
            return self._analytics(request.path.removeprefix(_ANALYTICS), query)
        path = request.path.removeprefix("/wp-json/wc/v3/")
        if one := re.fullmatch(r"orders/(\d+)", path):
            sale = books.sales.get(int(one[1]))
            return (
                (200, self._order(sale), {}) if sale else _missing("woocommerce_rest_shop_order_invalid_id")
            )
        if path == "data/currencies/current":
            return 200, {"code": books.currency}, {}
        rows = self._rows(*re.fullmatch(r"(\w*)(?:/(\d+)/\w+)?.*", path).groups(), query.get("status", "any"))
        if rows is None:
            return _missing("rest_no_route")
        return self._page(rows, query)

    def _rows(self, kind, parent, status):
        books, variants = self.books, self.books.variants.values()
        families = {
            each.family: [other for other in variants if other.family == each.family] for each in variants
        }
        if status == "trash":
            # Half of what is deleted skips the trash.
            gone = [(at, sale) for at, what, sale, _ in books.history if what == "deleted" and sale.id % 2]
            return [{"id": sale.id, **self._times(modified=at)} for at, sale in gone if kind == "orders"]
        if kind == "orders" and parent:
            sale = books.sales.get(int(parent))
            return sale and [self._refund(sale, each) for each in sale.refunds]
        if kind == "orders":
            return [self._order(sale) for sale in books.sales.values() if sale.id not in self.hidden]
        if kind == "refunds" and self.lists_all_refunds:
            return [self._refund(sale, each) for sale in books.sales.values() for each in sale.refunds]
        if kind == "products" and parent:
            return list(map(self._sellable, families[int(parent)])) if int(parent) in families else None
        return list(map(self._product, families.values())) if kind == "products" else None

    def _page(self, rows, query):
        if not 0 < (size := int(query.get("per_page", 10))) <= 100:
            return 400, {"code": "rest_invalid_param", "message": "Invalid parameter(s): per_page"}, {}
        if after := query.get("modified_after"):
            field = "date_modified_gmt" if query.get("dates_are_gmt") == "true" else "date_modified"
            rows = [row for row in rows if datetime.fromisoformat(row[field]) > datetime.fromisoformat(after)]
        if wanted := query.get("include"):
            rows = [row for row in rows if str(row["id"]) in wanted.split(",")]
        rows.sort(key=lambda row: row["id"], reverse=query.get("order", "desc") == "desc")
        size = min(size, self.largest_page)
        start = int(query.get("offset", 0)) or (int(query.get("page", 1)) - 1) * size
        page = rows[start : start + size]
        if fields := query.get("_fields"):
            page = [{name: row[name] for name in fields.split(",")} for row in page]
        onward = {"Link": f'<{self.url}/?{urlencode(query)}>; rel="next"'} if len(rows) > start + size else {}
        return 200, page, {"X-WP-Total": len(rows), "X-WP-TotalPages": -(-len(rows) // size)} | onward

    def _analytics(self, report, query):
        """After its classes in src/Admin/API/Reports. Only the revenue takes a `date_type`."""
        dated = query.get("date_type", "date_paid") if report == "revenue/stats" else "date_paid"
        rows = [
            row
            for sale in self.books.sales.values()
            for row in self._stats(sale)
            if row[dated] and query["after"] <= row[dated] <= query["before"]
        ]
        if report == "orders":
            start = (int(query.get("page", 1)) - 1) * (size := int(query.get("per_page", 10)))
            return 200, rows[start : start + size], {"X-WP-Total": len(rows)}
        sums, length = Counter(), {"month": 7, "day": 10}[query["interval"]]
        for row in rows:
            sums[row[dated][:length]] += row["total_sales"]
        intervals = [
            {
                "interval": key,
                "date_start": f"{key}-01"[:10] + " 00:00:00",
                "subtotals": {"total_sales": round(sales, 2)},
            }
            for key, sales in sorted(sums.items())
        ]
        return 200, {"intervals": intervals}, {}

    def _stats(self, sale):
        order = self._order(sale)
        if order["status"] not in ("pending", "failed", "cancelled", "checkout-draft"):
            paid_at = order["date_paid_gmt"] and order["date_paid"]
            moved = [(sale.id, 0, order["total"], order["date_created"], paid_at)] + [
                (each.id, sale.id, -each.amount / 100, *[self._times(created=each.at)["date_created"]] * 2)
                for each in sale.refunds
            ]
            for own, parent, total, created, paid in moved:
                times = {"date_created": created, "date_paid": paid}
                yield {"order_id": own, "parent_id": parent, "total_sales": float(total)} | times

    def _times(self, **moments):
        return {
            f"date_{name}{ending}": at and f"{at.astimezone(zone):%Y-%m-%dT%H:%M:%S}"
            for name, at in moments.items()
            for ending, zone in (("", self.books.zone), ("_gmt", UTC))
        }

    def _sellable(self, variant):
        pool = self.pools.get(variant.family)
        return {
            "id": variant.id,
            "sku": variant.sku,
            "status": "publish",
            "virtual": False,
            "price": money(variant.price),
            "attributes": [{"name": "Kind", "option": variant.option}],
            "manage_stock": True if pool is None else "parent",
            "stock_quantity": sum(variant.stock.values()) if pool is None else pool,
            "stock_status": "instock" if (pool or sum(variant.stock.values())) > 0 else "outofstock",
            "cost_of_goods_sold": {"total_value": (variant.cost or 0) / 100},
        } | self.amended.get(variant.id, {})

    def _product(self, variants):
        first, pool = variants[0], self.pools.get(variants[0].family)
        row = self._sellable(first) | self._times(modified=max(each.changed["family"] for each in variants))
        row |= {
            "name": first.title,
            "slug": f"article-{first.family}",
            "description": "<p>Thrown by hand</p>",
        }
        row |= {"type": "simple", "categories": [{"name": "Pots &amp; pans"}], "tags": []}
        parent = {
            "id": first.family,
            "type": "variable",
            "sku": "",
            "manage_stock": pool is not None,
            "stock_quantity": pool,
        }
        return (row | parent if first.option else row) | self.amended.get(first.family, {})

    def _order(self, sale):
        address = {"first_name": "Ada", "last_name": "Buyer", "city": "Köln", "state": "NW", "country": "DE"}
        shipped_at = sale.state_at if sale.state == "shipped" else None
        is_refunded = sale.refunded >= sale.total and sale.state != "cancelled"
        return {
            "id": sale.id,
            "number": sale.number.lstrip("#"),
            "status": "refunded" if is_refunded else _STATUSES.get(sale.state, sale.state),
            "currency": self.books.currency,
            "created_via": "checkout",
            **self._times(created=sale.at, modified=sale.changed, paid=sale.at, completed=shipped_at),
            "shipping_total": money(sale.shipping),
            "total_tax": money(sale.tax),
            "total": money(sale.total),
            "customer_id": 0,
            "billing": address | {"email": sale.email},
            "shipping": dict.fromkeys(address, ""),
            "payment_method": "card",
            "payment_method_title": "Card",
            "line_items": [
                {
                    "id": line.id,
                    "name": line.name,
                    "sku": line.sku,
                    "product_id": line.family * (line.variant in self.books.variants),
                    "variation_id": line.variant
                    * (line.variant in self.books.variants and line.variant != line.family),
                    "quantity": line.quantity,
                    "subtotal": money(line.net + line.discount),
                    "total": money(line.net),
                }
                for line in sale.lines
            ],
            "transaction_id": "",
            "meta_data": [{"key": "_stripe_fee", "value": money(sale.fee)}] * self.books.has_fees,
            "fee_lines": [],
            "coupon_lines": [],
            "refunds": [{"id": each.id, "total": money(-each.amount)} for each in sale.refunds],
        } | self.amended.get(sale.id, {})

    def _refund(self, sale, refund):
        shipping = {"total": money(-refund.shipping), "total_tax": money(-refund.shipping_tax)}
        return {
            "id": refund.id,
            "parent_id": sale.id,
            "amount": money(refund.amount),
            **self._times(created=refund.at),
            "line_items": [
                {
                    "quantity": -units,
                    "total": money(-net),
                    "total_tax": money(-tax),
                    "meta_data": [{"key": "_refunded_item_id", "value": str(line.id)}],
                }
                for line, units, net, tax in refund.lines or ()
            ],
            "shipping_lines": [shipping] * bool(refund.shipping),
        }
