"""Stripe's API: lists with no time of change, events that last 30 days, and sales that show up thrice."""

from collections import defaultdict
from datetime import timedelta

from tests.platforms.server import Fake

_NESTED_ROWS = 3
_EVENTS = {"refund": "refund.created", "product": "product.updated"}


def seconds(moment):
    return int(moment.timestamp())


def nested(rows):
    return {"object": "list", "data": rows[:_NESTED_ROWS], "has_more": len(rows) > _NESTED_ROWS}


def way_of(sale):
    """A session alone, an invoice alone, or a session that makes an invoice."""
    return ("session", "invoice", "both")[sale.id % 3]


class FakeStripe(Fake):
    name, secrets = "stripe", {"key": "rk_live_62c9be"}
    itemises_refunds = deletes_orders = counts_stock = False

    def __init__(self, books):
        super().__init__(books)
        self.account, self.forbidden = "acct_1Fake", set()
        self.extra = defaultdict(list)
        # Fields of an object to replace, by its id, and the ids of those that Stripe does not send.
        self.amended, self.lost = {}, set()

    def answer(self, request):
        assert request.method == "GET" and request.headers["Stripe-Version"] == "2026-12-16.endive"
        if request.headers["Authorization"] != f"Bearer {self.secrets['key']}":
            return self._error(401, f"Invalid API Key provided: {request.headers['Authorization'][7:]}")
        path, query = (
            request.path.removeprefix("/v1/").replace("checkout/", "").replace("terminal/", ""),
            request.query,
        )
        kind, key, part = [*path.split("/"), None, None][:3]
        if kind in self.forbidden:
            return self._error(
                403, f"The key lacks the permissions for this endpoint on account '{self.account}'."
            )
        if kind == "account":
            dashboard = {"display_name": "Fake & Sons", "timezone": self.books.zone.key}
            return (
                200,
                {
                    "id": self.account,
                    "default_currency": self._currency,
                    "settings": {"dashboard": dashboard},
                },
                {},
            )
        expanded = {
            value.removeprefix("data.") for name, value in query.items() if name.startswith("expand[")
        }
        rows = self.rows(kind)
        if key is None:
            return self._page(self._filtered(rows, query)[::-1], query, expanded)
        for row in rows:
            if row["id"] == key:
                return self._page(row[part], query) if part else (200, self._shown(row, expanded), {})
        return self._error(404, f"No such object: '{key}'", "resource_missing")

    def add(self, kind, event, row):
        """A dispute or a credit note, or a new state of one."""
        self.extra[kind] = [each for each in self.extra[kind] if each["id"] != row["id"]] + [row]
        self.announce(event, row)

    def announce(self, event, row):
        events = self.extra["events"]
        events.append(self._event(f"evt_x{len(events)}", self.books.now, event, row))

    def rows(self, kind):
        """Oldest first."""
        books, sales = self.books, self.books.sales.values()
        invoiced = (sale for sale in sales if self._way(sale) in ("invoice", "both"))
        made = {
            "charges": lambda: list(map(self._charge, sales)),
            "balance_transactions": self._balance,
            "sessions": lambda: [
                self._session(sale) for sale in sales if self._way(sale) in ("session", "both")
            ],
            "invoices": lambda: list(map(self._invoice, invoiced)),
            "invoice_payments": lambda: list(map(self._payment, invoiced)),
            "payment_intents": lambda: list(map(self._intent, sales)),
            "refunds": lambda: [self._refund(sale, each) for sale in sales for each in sale.refunds],
            "products": lambda: list(map(self._product, books.variants.values())),
            "prices": lambda: [self._price(each.id, each.price) for each in books.variants.values()],
            "events": self._events,
        }
        rows = made.get(kind, list)() + self.extra.get(kind, [])
        return [row | self.amended.get(row["id"], {}) for row in rows if row["id"] not in self.lost]

    def _way(self, sale):
        return "charge" if not self.itemises_sales and sale.id % 4 == 0 else way_of(sale)

    def _customer(self, sale):
        """Every invoice has one."""
        return f"cus_{sale.email.partition('@')[0]}" if self._way(sale) in ("invoice", "both") else None

    @property
    def _currency(self):
        return self.books.currency.lower()

    def _error(self, status, message, code=None):
        return status, {"error": {"type": "invalid_request_error", "message": message, "code": code}}, {}

    def _filtered(self, rows, query):
        types = [value for name, value in query.items() if name.startswith("types[")]
        assert len(types) <= 20
        tests = {
            **{
                name: lambda row, wanted, name=name: row.get(name) == wanted
                for name in ("status", "invoice", "payment_intent", "charge", "customer")
            },
            "payment[payment_intent]": lambda row, wanted: row["payment"].get("payment_intent") == wanted,
            "created[gte]": lambda row, wanted: row["created"] >= int(wanted),
            "types[0]": lambda row, _: row["type"] in types,
        }
        return [
            row
            for row in rows
            if all(tests[name](row, wanted) for name, wanted in query.items() if name in tests)
        ]

    def _shown(self, row, expanded):
        shown = dict(row)
        for name in {"line_items", "payments", "lines"} & row.keys():
            del shown[name]
            if name in expanded or name == "lines":
                shown[name] = nested(row[name])
        if expanded & {"payment_intent", "payment_intent.latest_charge"}:
            inner = {each.removeprefix("payment_intent.") for each in expanded - {"payment_intent"}}
            shown["payment_intent"] = self._shown(self._expanded(row["payment_intent"]), inner)
        if "latest_charge" in expanded and row["object"] == "payment_intent":
            charges = (each for each in self.rows("charges") if each["id"] == row["latest_charge"])
            shown["latest_charge"] = next(charges, None)
        if "payment.payment_intent" in expanded and (intent := row["payment"].get("payment_intent")):
            shown["payment"] = row["payment"] | {"payment_intent": self._expanded(intent)}
        return shown

    def _expanded(self, intent):
        return self._intent(self.books.sales[int(intent[3:])]) | self.amended.get(intent, {})

    def _page(self, rows, query, expanded=frozenset()):
        size = int(query.get("limit", 10))
        assert 0 < size <= 100
        ids = [row["id"] for row in rows]
        start = ids.index(query["starting_after"]) + 1 if "starting_after" in query else 0
        page = [self._shown(row, expanded) for row in rows[start : start + size]]
        return 200, {"object": "list", "data": page, "has_more": start + size < len(rows)}, {}

    def _event(self, key, at, kind, subject):
        return {
            "id": key,
            "object": "event",
            "created": seconds(at),
            "type": kind,
            "data": {"object": subject},
        }

    def _events(self):
        found, oldest = [], self.books.now - timedelta(30)
        for number, (at, kind, subject, detail) in enumerate(self.books.history):
            if kind == "refund":
                about = [(_EVENTS[kind], self._refund(subject, detail))]
            elif kind == "product":
                about = [(_EVENTS[kind], {"id": f"prod_{subject.id}", "object": "product"})]
            else:
                session = (
                    "checkout.session.completed",
                    {"id": f"cs_{subject.id}", "object": "checkout.session"},
                )
                invoice = "invoice.updated", {"id": f"in_{subject.id}", "object": "invoice"}
                ways = {"session": [session], "invoice": [invoice], "both": [session, invoice], "charge": []}
                about = [("charge.succeeded", self._charge(subject)), *ways[self._way(subject)]]
            found += [self._event(f"evt_{number}{each[0]}", at, *each) for each in about if at > oldest]
        return found

    def _balance(self):
        """A debit that fails later has been in the balance, and has cost its fee."""
        rows = []
        for sale in self.books.sales.values():
            moved = [("charge", f"ch_{sale.id}", sale.at, sale.total, sale.fee * self.books.has_fees)]
            moved += [("refund", f"re_{each.id}", each.at, -each.amount, 0) for each in sale.refunds]
            rows += [self.transaction(*each) for each in moved]
        return sorted(rows, key=lambda row: row["created"])

    def transaction(self, category, source, at, amount, fee):
        return {
            "id": f"txn_{source or seconds(at)}",
            "object": "balance_transaction",
            "reporting_category": category,
            "source": source,
            "created": seconds(at),
            "currency": self._currency,
            "amount": amount,
            "fee": fee,
            "fee_details": [{"type": "stripe_fee", "amount": fee}] * bool(fee),
        }

    def _intent(self, sale):
        is_paid = sale.state != "cancelled"
        return {
            "id": f"pi_{sale.id}",
            "object": "payment_intent",
            "status": "succeeded" if is_paid else "canceled",
            "latest_charge": f"ch_{sale.id}",
            "amount": sale.total,
            "amount_received": sale.total * is_paid,
            "currency": self._currency,
        }

    def _charge(self, sale):
        intent = self._expanded(f"pi_{sale.id}")
        return {
            "id": f"ch_{sale.id}",
            "object": "charge",
            "payment_intent": intent["id"],
            "created": seconds(sale.at),
            "currency": self._currency,
            "customer": self._customer(sale),
            "disputed": any(each["payment_intent"] == intent["id"] for each in self.extra["disputes"]),
            "status": "failed" if intent["status"] == "canceled" else "succeeded",
            "captured": intent["status"] == "succeeded",
            "amount": intent["amount"],
            "amount_captured": intent["amount_received"],
            "amount_refunded": sale.refunded,
            "billing_details": {"name": "Ada Buyer", "email": sale.email, "address": {"country": "DE"}},
        }

    def _product(self, variant):
        named = {
            "id": f"prod_{variant.id}",
            "object": "product",
            "name": variant.name,
            "metadata": {"sku": variant.sku},
        }
        return named | {"description": None, "active": True, "shippable": None, "default_price": None}

    def _price(self, number, cents):
        priced = {"unit_amount_decimal": str(cents), "currency": self._currency}
        return {"id": f"price_{number}", "object": "price", "product": f"prod_{number}", **priced}

    def _refund(self, sale, refund):
        paid_back = {"amount": refund.amount, "created": seconds(refund.at), "status": "succeeded"}
        return {"id": f"re_{refund.id}", "object": "refund", "payment_intent": f"pi_{sale.id}", **paid_back}

    def _shared(self, sale):
        cost = {"amount_total": sale.shipping + sale.shipping_tax, "amount_tax": sale.shipping_tax}
        return {
            "created": seconds(sale.at),
            "currency": self._currency,
            "customer": self._customer(sale),
            "shipping_cost": cost,
        }

    def _session(self, sale):
        makes_one = way_of(sale) == "both"
        return self._shared(sale) | {
            "id": f"cs_{sale.id}",
            "object": "checkout.session",
            "mode": "payment",
            "status": "complete",
            "payment_status": "unpaid" if sale.state == "cancelled" else "paid",
            "payment_intent": f"pi_{sale.id}",
            # It is set only some time after the session completes.
            "invoice": f"in_{sale.id}" if makes_one and sale.state != "open" else None,
            "invoice_creation": {"enabled": makes_one},
            "amount_total": sale.total,
            "total_details": {"amount_tax": sale.tax},
            "customer_details": {"name": "Ada Buyer", "email": sale.email, "address": {"country": "DE"}},
            "collected_information": None,
            "line_items": [
                {
                    "id": f"li_{line.id}",
                    "object": "item",
                    "description": line.name,
                    "quantity": line.quantity,
                    "price": self._price(line.variant, line.price),
                    "amount_subtotal": line.price * line.quantity,
                    "amount_discount": line.discount,
                    "amount_tax": line.tax,
                    "amount_total": line.net + line.tax,
                }
                for line in sale.lines
            ],
        }

    def _payment(self, sale):
        payment = {"type": "payment_intent", "payment_intent": f"pi_{sale.id}"}
        return {
            "id": f"inpay_{sale.id}",
            "object": "invoice_payment",
            "invoice": f"in_{sale.id}",
            "status": "canceled" if sale.state == "cancelled" else "paid",
            "amount_paid": sale.total,
            "payment": payment,
        }

    def _invoice(self, sale):
        behavior, is_void = (
            "inclusive" if self.books.taxes_included else "exclusive",
            sale.state == "cancelled",
        )
        credited = sum(
            note["amount"] for note in self.extra["credit_notes"] if note["invoice"] == f"in_{sale.id}"
        )
        return self._shared(sale) | {
            "id": f"in_{sale.id}",
            "object": "invoice",
            "number": f"INV-{sale.id}",
            "status": "void" if is_void else "paid",
            "status_transitions": {
                **dict.fromkeys(("finalized_at", "paid_at"), seconds(sale.at)),
                "voided_at": seconds(sale.state_at) if is_void else None,
            },
            "total": sale.total,
            "amount_paid": 0 if is_void else sale.total,
            "total_taxes": [{"amount": sale.tax}],
            "pre_payment_credit_notes_amount": 0,
            "post_payment_credit_notes_amount": credited,
            "customer_name": "Ada Buyer",
            "customer_email": sale.email,
            "customer_address": {"country": "DE"},
            "customer_shipping": None,
            "payments": [self._payment(sale) | self.amended.get(f"inpay_{sale.id}", {})],
            "lines": [
                {
                    "id": f"il_{line.id}",
                    "object": "line_item",
                    "description": f"{line.quantity} × {line.name}",
                    "quantity": line.quantity,
                    "amount": line.price * line.quantity,
                    "discount_amounts": [{"amount": line.discount}],
                    "taxes": [{"amount": line.tax, "tax_behavior": behavior}],
                    "pricing": {"price_details": {"product": f"prod_{line.variant}"}},
                }
                | self.amended.get(f"il_{line.id}", {})
                for line in sale.lines
            ],
        }
