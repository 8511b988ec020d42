"""A shop's own books, in cents. Each fake platform shows them its own way, and Tango must arrive at them."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

TAX_PERCENT = 20


@dataclass
class Variant:
    id: int
    family: int
    title: str
    option: str
    sku: str
    price: int
    cost: int | None
    stock: dict
    incoming: int = 0
    # When its `family`, `variant`, `cost` and each location last changed.
    changed: dict = field(default_factory=dict)

    @property
    def name(self):
        return f"{self.title} - {self.option}" if self.option else self.title


@dataclass
class SoldLine:
    """As the customer sees it, so with tax where prices include it."""

    id: int
    variant: int
    family: int
    sku: str
    name: str
    quantity: int
    price: int
    discount: int
    tax: int
    net: int


@dataclass
class PaidBack:
    id: int
    at: datetime
    amount: int
    # The line, its units, and their net amount and tax. None for a bare amount.
    lines: list | None = None
    shipping: int = 0
    shipping_tax: int = 0
    pending: bool = False


@dataclass
class Sale:
    id: int
    number: str
    at: datetime
    changed: datetime
    lines: list
    shipping: int
    shipping_tax: int
    email: str
    state: str = "open"
    state_at: datetime | None = None
    refunds: list = field(default_factory=list)
    # Where an edit has made it differ from the total.
    paid: int | None = None

    @property
    def tax(self):
        return sum(line.tax for line in self.lines) + self.shipping_tax

    @property
    def total(self):
        return sum(line.net for line in self.lines) + self.shipping + self.tax

    @property
    def fee(self):
        """What its payment cost, where the books have fees."""
        return 25 + self.total * 3 // 100

    @property
    def refunded(self):
        return sum(refund.amount for refund in self.refunds if not refund.pending)

    def returned(self, line):
        return sum(units for each in self.refunds for sold, units, *_ in each.lines or () if sold is line)


class Books:
    restock_type, has_fees = "RETURN", False

    def __init__(
        self, seed=1, families=4, orders=12, days=40, taxes_included=False, locations=2, currency="EUR"
    ):
        self.random, self.ids = random.Random(seed), count(1001)
        self.zone, self.currency, self.taxes_included = (
            ZoneInfo("America/Los_Angeles"),
            currency,
            taxes_included,
        )
        self.locations = [f"Store {number}" for number in range(1, locations + 1)]
        self.variants, self.sales, self.history = {}, {}, []
        # The clock stops ten days short of today, which leaves tests room to let time pass.
        self.ahead = -timedelta(days + 10)
        self.opened = self.now - timedelta(365)
        for _ in range(families):
            self.add_family()
        for _ in range(orders):
            self.wait(days=days / orders)
            sale = self.sell()
            if self.random.random() < 0.9:
                self.move(sale, "shipped")
            if self.random.random() < 0.1:
                self.refund(sale)
        self.wait(hours=1)

    @property
    def now(self):
        return (datetime.now(UTC) + self.ahead).replace(microsecond=0)

    def wait(self, **time):
        self.ahead += timedelta(**time)

    def note(self, kind, subject, detail=None):
        self.history.append((self.now, kind, subject, detail))

    def add_family(self, options=None):
        family, pick = next(self.ids), self.random.randrange
        for option in options or self.random.choice([[""], ["S", "M"], ["Red", "Blue", "Grün"]]):
            self.add_variant(family, f"Article {family}", option, pick(300, 9000))
        return family

    def add_variant(self, family, title, option, price):
        number = next(self.ids) if option else family
        stock = {place: self.random.randrange(40) for place in self.locations}
        variant = self.variants[number] = Variant(
            number, family, title, option, f"S{number}", price, price // 3, stock
        )
        return self.touch(variant, "family", "variant", "cost", *stock)

    def touch(self, variant, *parts):
        variant.changed |= dict.fromkeys(parts, self.now)
        self.note("product", variant)
        return variant

    def count(self, variant, units, place=None):
        variant.stock[place := place or self.locations[0]] = units
        self.touch(variant, place)

    def delete_variant(self, variant):
        self.note("product", self.variants.pop(variant.id))

    def sell(self, variants=None, quantity=None):
        pick, lines = self.random, []
        for variant in variants or pick.choices(
            list(self.variants.values()), k=pick.choice([1, 1, 1, 2, 2, 3, 7])
        ):
            units = quantity or pick.choice([1, 1, 2, 3])
            discount = pick.choice([0, 0, variant.price * units // 7])
            paid = variant.price * units - discount
            tax = round(paid * TAX_PERCENT / (100 + TAX_PERCENT * self.taxes_included))
            sold = variant.id, variant.family, variant.sku, variant.name
            net = paid - tax * self.taxes_included
            lines.append(SoldLine(next(self.ids), *sold, units, variant.price, discount, tax, net))
            self.count(variant, variant.stock[self.locations[0]] - units)
        number, shipping, email = (
            next(self.ids),
            pick.choice([0, 500]),
            f"buyer{pick.randrange(8)}@example.com",
        )
        sale = Sale(number, f"#{number}", self.now, self.now, lines, shipping, shipping // 5, email)
        self.sales[number] = sale
        self.note("sale", sale)
        return sale

    def move(self, sale, state):
        sale.state, sale.state_at, sale.changed = state, self.now, self.now
        self.note("sale", sale)

    def refund(self, sale, itemised=None, amount=None):
        left = [line for line in sale.lines if sale.returned(line) < line.quantity]
        refund = PaidBack(next(self.ids), self.now, amount or self.random.randrange(1, 40))
        if left and (self.random.random() < 0.7 if itemised is None else itemised):
            chosen = self.random.sample(left, self.random.randint(1, len(left)))
            refund.lines = [
                (line, 1, line.net // line.quantity, line.tax // line.quantity) for line in chosen
            ]
            if not any(each.shipping for each in sale.refunds) and self.random.random() < 0.5:
                refund.shipping, refund.shipping_tax = sale.shipping, sale.shipping_tax
            refund.amount = (
                sum(net + tax for *_, net, tax in refund.lines) + refund.shipping + refund.shipping_tax
            )
        sale.refunds.append(refund)
        sale.changed = self.now
        self.note("refund", sale, refund)
        return refund

    def delete(self, sale):
        self.note("deleted", self.sales.pop(sale.id))

    def happen(self, can_delete_orders=True):
        """One random event."""
        pick = self.random
        sale, variant = pick.choice(list(self.sales.values())), pick.choice(list(self.variants.values()))
        siblings = [each for each in self.variants.values() if each.family == variant.family]
        match pick.randrange(13):
            case 0 | 1 | 2:
                self.sell()
            case 3 | 4 if sale.state != "cancelled" and sale.refunded < sale.total // 2:
                self.refund(sale)
            case 5 if sale.state in ("open", "held"):
                self.move(sale, pick.choice(["shipped", "held"]))
            case 6 if not sale.refunds:
                self.move(sale, "cancelled")
            case 7 if can_delete_orders and len(self.sales) > 3:
                self.delete(sale)
            case 8:
                self.count(variant, pick.randrange(-2, 30), pick.choice(self.locations))
            case 9:
                variant.price, variant.cost = pick.randrange(300, 9000), pick.choice([None, 250])
                self.touch(variant, "variant", "cost")
            case 10:
                for each in siblings:
                    each.title += " II"
                    self.touch(each, "family")
            case 11 if len(self.variants) > 3:
                self.delete_variant(variant)
            case 12:
                self.add_family()
        self.wait(seconds=pick.choice([0, 1, 40, 900]))

    def movements(self):
        """What changed total sales: the sale, the day, and the cents."""
        for sale in self.sales.values():
            yield sale, self.day_of(sale.at), sale.total
            for refund in sale.refunds:
                yield sale, self.day_of(refund.at), -refund.amount * (not refund.pending)

    def day_of(self, moment):
        return moment.astimezone(self.zone).date().isoformat()

    def figures(self, itemised=True):
        """Total sales by day, and for all time the counted orders, units, and sales after discounts."""
        days, totals = Counter(), Counter()
        for sale, day, cents in self.movements():
            days[day] += cents * (sale.state != "cancelled")
        for sale in self.sales.values():
            if sale.state == "cancelled":
                continue
            kept = sum(line.quantity - sale.returned(line) * itemised for line in sale.lines)
            is_all_back = sale.refunded >= sale.total and not (
                itemised and all(r.lines for r in sale.refunds)
            )
            totals.update(orders=1, units=kept * (not is_all_back), sold=sum(line.net for line in sale.lines))
        return {day: cents for day, cents in days.items() if cents}, dict(totals)
