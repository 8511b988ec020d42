"""The books as Shopify's objects, with its search syntax, its 60 days, and its index that lags behind."""

import json
import operator
import re
from bisect import bisect_right
from collections import Counter
from datetime import datetime, timedelta

from graphql import GraphQLError

from tests.platforms.server import money

SEARCH_LAG = timedelta(minutes=2)
_TERM = re.compile(r"(\w+):(>=|<=|>|<|)('[^']*'|\S+)")
_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "": operator.eq}
_REPORT = r"FROM sales SHOW total_sales GROUP BY (month|day|order_id) SINCE (\S+) UNTIL (\S+) LIMIT \d+"
_DISPLAYED = {"shipped": "FULFILLED", "held": "ON_HOLD"}


def gid(kind, number):
    return f"gid://shopify/{kind}/{number}"


def stamp(moment):
    return moment and f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def bag(cents):
    """The customer paid in another currency, which must not be read."""
    return {"shopMoney": {"amount": money(cents)}, "presentmentMoney": {"amount": money(cents * 3)}}


class ShopifyObjects:
    def __init__(self, fake):
        self.fake, self.books, self.sees_all = fake, fake.books, True
        self.most_per_search = 25_000
        # Fields of a product, a variant, an order or a line to replace, by its id.
        self.amended = {}
        self.retail_location = {"id": gid("Location", 1), "name": "Stall"}
        # Whether the subtotals of a refund's lines, and of its shipping, hold tax where prices do.
        self.refunds_hold_tax = True, False
        self._latest = None, []

    def root(self):
        books = self.books
        shop = {"id": self.fake.account, "name": "Fake & Sons", "currencyCode": books.currency}
        return {
            "shop": shop | {"ianaTimezone": books.zone.key, "createdAt": stamp(books.opened)},
            "currentAppInstallation": {"accessScopes": [{"handle": scope} for scope in self.fake.scopes]},
            "node": lambda _, id: self.node(id),
            "nodes": lambda _, ids: list(map(self.node, ids)),
            "ordersCount": lambda _, limit, query=None: {
                "count": len(self._found(self._sales(), self._of_sale, query))
            },
            "shopifyqlQuery": self._report,
            "productVariantsCount": lambda _, limit: {"count": len(books.variants)},
            "orders": self.connection(self._sales, self.order, self._of_sale),
            "fulfillmentOrders": self.connection(
                self._sales,
                self._work,
                lambda sale: self._of_sale(sale) | {"updated_at": sale.state_at or sale.at},
            ),
            "events": self.connection(self._deletions, self._event, self._of_deletion),
            "products": self.connection(
                self._families,
                self._product,
                lambda each: {"id": each.family, "updated_at": each.changed["family"]},
            ),
            "productVariants": self.connection(books.variants.values, self.variant, self._timed("variant")),
            "inventoryItems": self.connection(books.variants.values, self.item, self._timed("cost")),
            "locations": self.listed([self.location(at) for at in range(len(books.locations))]),
        }

    def connection(self, rows, shown, facts):
        """A cursor holds the last row's place, so moving rows shift no page. An export takes all rows."""

        def page(info, first=None, after=None, query=None, sortKey="ID", reverse=False, **_):  # noqa: N803
            if first is None:
                return map(shown, self._found(rows(), facts, query))

            def place(row):
                known = facts(row)
                return [str(known.get(sortKey.lower(), "")) if sortKey != "ID" else "", known["id"]]

            # A first sync asks for the same long list a page at a time.
            state = info.field_name, query, sortKey, len(self.books.history), self.sees_all
            if not (after and info.field_name == "orders" and self._latest[0] == state):
                self._latest = state, sorted(self._found(rows(), facts, query), key=place)
            found, (last, passed) = (
                self._latest[1][:: -1 if reverse else 1],
                json.loads(after) if after else (None, 0),
            )
            assert passed < self.most_per_search, "paging stops here"
            start = bisect_right(found, last, key=place) if last else 0
            chosen = found[start : start + first]
            end = json.dumps([place(chosen[-1]), passed + len(chosen)]) if chosen else None
            return {
                "nodes": list(map(shown, chosen)),
                "pageInfo": {"hasNextPage": start + first < len(found), "endCursor": end},
            }

        return page

    def listed(self, nodes):
        def page(_, first=None, after=None, **__):
            if first is None:
                return nodes
            end = int(after or 0) + first
            return {
                "nodes": nodes[end - first : end],
                "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": str(end)},
            }

        return page

    def _found(self, rows, facts, query):
        assert not _TERM.sub("", query or "").strip(), query
        rows = list(rows)
        for name, sign, written in _TERM.findall(query or ""):
            if name == "product_ids":
                rows = [row for row in rows if str(row.family) in written.split(",")]
                continue
            wanted = datetime.fromisoformat(written.strip("'")) if name.endswith("_at") else written
            wanted = int(wanted) if name == "id" else wanted
            rows = [row for row in rows if _SIGNS[sign](facts(row)[name], wanted)]
            if name == "updated_at":
                indexed = self.books.now - SEARCH_LAG
                rows = [row for row in rows if facts(row)[name] <= indexed]
        return rows

    def node(self, name):
        kind, number = name.split("/")[-2:]
        books, number = self.books, int(number)
        if kind == "Location":
            return self.location(number)
        if kind == "Refund":
            sale = books.sales.get(number // 10**7)
            found = [each for each in sale.refunds if each.id == number % 10**7] if sale else []
            return self.refund(sale, found[0]) if found else None
        if kind == "Order":
            return self.order(sale) if (sale := books.sales.get(number)) and self._is_visible(sale) else None
        shown = {"ProductVariant": self.variant, "InventoryItem": self.item}[kind]
        return shown(books.variants[number]) if number in books.variants else None

    def _is_visible(self, sale):
        return self.sees_all or sale.at > self.books.now - timedelta(60)

    def _sales(self):
        return filter(self._is_visible, self.books.sales.values())

    def _of_sale(self, sale):
        return {"id": sale.id, "created_at": sale.at, "processed_at": sale.at, "updated_at": sale.changed}

    def _report(self, _, query):
        """Unlike Tango, it counts a cancelled order, and takes it back on the day of the cancellation."""
        column, first, last = re.fullmatch(_REPORT, query).groups()
        books, sums = self.books, Counter()
        cancelled = (sale for sale in books.sales.values() if sale.state == "cancelled")
        taken_back = ((sale, books.day_of(sale.state_at), sale.refunded - sale.total) for sale in cancelled)
        for sale, day, cents in (*books.movements(), *taken_back):
            if first <= day <= last:
                sums[{"month": f"{day[:7]}-01", "day": day, "order_id": str(sale.id)}[column]] += cents
        return {"tableData": {"rows": [{column: key, "total_sales": money(x)} for key, x in sums.items()]}}

    def _deletions(self):
        return [(at, sale) for at, kind, sale, _ in self.books.history if kind == "deleted"]

    def _of_deletion(self, deletion):
        return {"id": deletion[1].id, "created_at": deletion[0], "action": "destroy", "subject_type": "ORDER"}

    def _event(self, deletion):
        return {
            "__typename": "BasicEvent",
            "id": gid("BasicEvent", 1),
            "action": "destroy",
            "subjectType": "ORDER",
            "subjectId": gid("Order", deletion[1].id),
        }

    def _families(self):
        by_age = sorted(self.books.variants.values(), key=lambda each: each.changed["family"])
        return {each.family: each for each in by_age}.values()

    def _timed(self, part):
        return lambda variant: {"id": variant.id, "updated_at": variant.changed[part]}

    def _personal(self, value):
        def withheld(_):
            raise GraphQLError(
                "This app is not approved to use this field.", extensions={"code": "ACCESS_DENIED"}
            )

        return value if self.fake.customer_data_level == 2 else withheld

    def location(self, number):
        place = self.books.locations[number]
        levels = self.connection(
            self.books.variants.values, lambda each: self.level(each, place), self._timed(place)
        )
        return {
            "__typename": "Location",
            "id": gid("Location", number),
            "name": place,
            "inventoryLevels": levels,
        }

    def _place(self, name):
        return {"id": gid("Location", self.books.locations.index(name)), "name": name}

    def level(self, variant, place):
        units = {
            "available": variant.stock[place],
            "incoming": variant.incoming * (place == self.books.locations[0]),
        }
        return {
            "id": gid(
                "InventoryLevel", f"{self.books.locations.index(place)}?inventory_item_id={variant.id}"
            ),
            "location": self._place(place),
            "item": lambda _: self.item(variant),
            "quantities": lambda _, names: [{"name": name, "quantity": units[name]} for name in names],
        }

    def item(self, variant):
        return {
            "__typename": "InventoryItem",
            "id": gid("InventoryItem", variant.id),
            "tracked": True,
            "requiresShipping": True,
            "unitCost": variant.cost and {"amount": money(variant.cost)},
            "variants": self.listed([{"id": gid("ProductVariant", variant.id)}]),
            "inventoryLevels": self.listed([self.level(variant, place) for place in variant.stock]),
        }

    def _product(self, variant):
        named = {
            "id": gid("Product", variant.family),
            "handle": f"article-{variant.family}",
            "title": variant.title,
        }
        return (
            named
            | {
                "description": "",
                "vendor": "Kiln",
                "productType": "Pots",
                "tags": [],
                "status": "ACTIVE",
                "publishedAt": stamp(self.books.opened),
                "isGiftCard": False,
            }
            | self.amended.get(variant.family, {})
        )

    def variant(self, variant):
        return {
            "__typename": "ProductVariant",
            "id": gid("ProductVariant", variant.id),
            "sku": variant.sku or None,
            "price": money(variant.price),
            "requiresComponents": False,
            "availableForSale": sum(variant.stock.values()) > 0,
            "selectedOptions": [
                {"name": "Size" if variant.option else "Title", "value": variant.option or "Default Title"}
            ],
            "product": self._product(variant),
            "inventoryItem": self.item(variant),
        } | self.amended.get(variant.id, {})

    def _work(self, sale):
        is_held = sale.state == "held"
        return {
            "id": gid("FulfillmentOrder", sale.id),
            "orderId": gid("Order", sale.id),
            "status": "ON_HOLD" if is_held else "OPEN",
            "requestStatus": "UNSUBMITTED",
            "fulfillmentHolds": [{"displayReason": "Inventory out of stock"}] * is_held,
            "assignedLocation": {"location": self._place(self.books.locations[0])},
        }

    def order(self, sale):
        included = self.books.taxes_included
        address = {
            "name": self._personal("Ada Buyer"),
            "city": "Köln",
            "provinceCode": "NW",
            "countryCodeV2": "DE",
        }
        paid = {
            "kind": "SALE",
            "status": "SUCCESS",
            "processedAt": stamp(sale.at),
            "amountSet": bag(sale.paid or sale.total),
        }
        fee = {"amount": {"amount": money(sale.fee - 4), "currencyCode": self.books.currency}}
        paid["fees"] = [fee | {"taxAmount": {"amount": "0.04"}}] * self.books.has_fees
        parcel = {"status": "SUCCESS", "displayStatus": "IN_TRANSIT", "createdAt": stamp(sale.state_at)}
        parcel |= {"totalQuantity": len(sale.lines), "location": self._place(self.books.locations[-1])}
        shipping = {
            "discountedPriceSet": bag(sale.shipping + sale.shipping_tax * included),
            "taxLines": [{"priceSet": bag(sale.shipping_tax)}],
        }
        refunded = "REFUNDED" if sale.refunded >= sale.total else "PARTIALLY_REFUNDED"
        return {
            "__typename": "Order",
            "id": gid("Order", sale.id),
            "name": sale.number,
            **dict.fromkeys(("createdAt", "processedAt"), stamp(sale.at)),
            "updatedAt": stamp(sale.changed),
            "cancelledAt": stamp(sale.state_at) if sale.state == "cancelled" else None,
            "test": False,
            "taxesIncluded": included,
            "currencyCode": self.books.currency,
            "sourceName": "web",
            "retailLocation": self.retail_location,
            "displayFinancialStatus": refunded if sale.refunded else "PAID",
            "displayFulfillmentStatus": _DISPLAYED.get(sale.state, "UNFULFILLED"),
            "email": self._personal(sale.email),
            "customer": {"id": gid("Customer", re.sub(r"\D", "", sale.email))},
            **dict.fromkeys(("billingAddress", "shippingAddress"), address),
            "totalPriceSet": bag(sale.total),
            "totalTaxSet": bag(sale.tax),
            "totalOutstandingSet": bag(0),
            "lineItems": self.listed([self._line(sale, line) for line in sale.lines]),
            "shippingLines": self.listed([shipping] * bool(sale.shipping)),
            "shippingLine": shipping if sale.shipping else None,
            "refunds": [{"id": gid("Refund", sale.id * 10**7 + each.id)} for each in sale.refunds],
            "transactions": [paid | {"formattedGateway": "Card"}, *map(self._paid_back, sale.refunds)],
            "fulfillments": [parcel | {"trackingInfo": [{"company": "Post", "number": "T1"}]}]
            * (sale.state == "shipped"),
            "fulfillmentOrders": self.listed([self._work(sale)]),
        } | self.amended.get(sale.id, {})

    def _line(self, sale, line):
        return {
            "id": gid("LineItem", line.id),
            "name": line.name,
            "sku": line.sku or None,
            "vendor": "Kiln",
            "quantity": line.quantity,
            "unfulfilledQuantity": (line.quantity - sale.returned(line)) * (sale.state != "shipped"),
            "requiresShipping": True,
            "isGiftCard": False,
            "variant": {"id": gid("ProductVariant", line.variant)}
            if line.variant in self.books.variants
            else None,
            "originalUnitPriceSet": bag(line.price),
            "discountAllocations": [{"allocatedAmountSet": bag(line.discount)}] * bool(line.discount),
            "taxLines": [{"priceSet": bag(line.tax)}],
        } | self.amended.get(line.id, {})

    def _paid_back(self, refund):
        status = "PENDING" if refund.pending else "SUCCESS"
        return {
            "kind": "REFUND",
            "status": status,
            "processedAt": stamp(refund.at),
            "amountSet": bag(refund.amount),
            "fees": [],
        }

    def refund(self, sale, refund):
        included, in_shipping = (self.books.taxes_included and each for each in self.refunds_hold_tax)
        lines = [
            {
                "lineItem": {"id": gid("LineItem", line.id)},
                "quantity": units,
                "restockType": self.books.restock_type,
                "subtotalSet": bag(net + tax * included),
                "totalTaxSet": bag(tax),
            }
            for line, units, net, tax in refund.lines or ()
        ]
        subtotal = refund.shipping + refund.shipping_tax * in_shipping
        shipping = {"subtotalAmountSet": bag(subtotal), "taxAmountSet": bag(refund.shipping_tax)}
        return {
            "__typename": "Refund",
            "id": gid("Refund", sale.id * 10**7 + refund.id),
            "processedAt": stamp(refund.at),
            "refundLineItems": self.listed(lines),
            "refundShippingLines": self.listed([shipping] * bool(refund.shipping)),
            "transactions": self.listed([self._paid_back(refund)] * bool(refund.amount)),
        }
