"""A shop that changes at random, beside a plain record of what it should then hold."""

import itertools
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

import tango_core
from tango_core import Buyer, Order, Refund
from tango_core.domain.records import RefundedLine
from tango_core.orders.models import PlacementQuery
from tango_core.shops.registry import use_shop
from tango_core.shops.shop_list import copy_shop
from tests.records import line, product, shop_with

DAYS = 500
SKUS = [*"ABCDEFGH", "FEE", "CARD", "POST", "GIFT"]
CHANGING = ("A", "B", "POST", "GIFT")
KINDS = {"POST": "postage", "GIFT": "gift_card", "FEE": "fee", "CARD": "gift_card"}


def _paid(order, line):
    return line.quantity * line.unit_price * Decimal("0.9" if order.discount else 1)


def _some_units_make_half(order):
    """A refund of half would then be the return of those units, which the books do not know of."""
    goods = sum(each.quantity * each.unit_price for each in order.lines)
    choices = (
        [0, each.quantity] if each.quantity % 1 else range(int(each.quantity) + 1) for each in order.lines
    )
    return any(
        abs(share * (order.total - order.shipping) + shipping - order.total / 2) < 1
        for units in itertools.product(*choices)
        for share in [sum(n * each.unit_price for n, each in zip(units, order.lines, strict=True)) / goods]
        for shipping in (0, order.shipping)
    )


class RandomShop:
    def __init__(self, random, orders=40):
        self._random = random
        self.products = {sku: self._product(sku) for sku in SKUS}
        self.orders = {str(number): self._order(number) for number in range(orders)}
        shop_with(*self.products.values(), *self.orders.values(), name="original")
        self._shop = tango_core.open_shop(use_shop(copy_shop("original", "mine", sandbox=True)))
        self._before = []

    def change(self):
        steps = [self._import_new, self._import_again, self._refund, self._relist, self._place, self._reset]
        steps += [self._set_kind, self._list_as_another_kind]
        if self._before and self._random.random() < 0.3:
            self._shop.undo()
            self.orders, self.products = self._before.pop()
        else:
            self._before.append((dict(self.orders), dict(self.products)))
            self._random.choice(steps)()

    def stock(self, sku):
        simulated = [order for order in self.orders.values() if order.platform == "simulated"]
        taken = sum(each.quantity for order in simulated for each in order.lines if each.item.sku == sku)
        return self.products[sku].stock[0].quantity - taken

    def day(self):
        return date.today() - timedelta(self._random.randrange(DAYS))

    def _import(self, orders):
        self.orders |= {order.number: order for order in orders}
        # The first and last orders of a file are checked for being cut off, which is not the subject here.
        padding = [
            Order("table", f"pad{n}", datetime.now() - timedelta(DAYS), [line("A")], status="test")
            for n in (1, 2)
        ]
        shop_with(padding[0], *orders, padding[1])

    def _imported(self, count):
        """Not exchanges: other lines under the number of one would be another exchange."""
        numbers = [
            number
            for number, order in self.orders.items()
            if order.platform == "table" and order.lines[0].quantity * order.lines[-1].quantity > 0
        ]
        return self._random.sample(numbers, count)

    def _import_new(self):
        self._import([self._order(self._random.randrange(10**6)) for _ in range(self._random.randint(1, 25))])

    def _import_again(self):
        self._import([self._corrected(self.orders[number]) for number in self._imported(8)])

    def _refund(self):
        self._import([self._refunded(self.orders[number]) for number in self._imported(8)])

    def _relist(self):
        sku = self._random.choice(SKUS[1:-4])
        self.products[sku] = replace(
            self._product(sku), cost=Decimal(self._random.randint(1, 9)), kind=self.products[sku].kind
        )
        shop_with(self.products[sku])

    def _set_kind(self):
        """The merchant's word outranks an import's, so each has products of its own."""
        sku, kind = self._another_kind(["A", "POST"])
        self._shop.set_kind(sku, kind)

    def _list_as_another_kind(self):
        sku, _ = self._another_kind(["B", "GIFT"])
        shop_with(replace(self.products[sku], observed_at=datetime.now(), stock=[]))

    def _another_kind(self, skus):
        sku = self._random.choice(skus)
        kind = self._random.choice([k for k in ("goods", "fee", "gift_card") if k != self.products[sku].kind])
        self.products[sku] = replace(self.products[sku], kind=kind)
        return sku, kind

    def _place(self):
        wanted = {sku: self._random.randint(1, 2) for sku in self._random.sample(SKUS, 2)}
        items = [{"product_id": sku, "quantity": quantity} for sku, quantity in wanted.items()]
        number = self._shop.place_order(PlacementQuery(customer_name="sam", items=items)).receipt.id
        lines = [line(sku, quantity, self.products[sku].price) for sku, quantity in wanted.items()]
        self.orders[number] = Order(
            "simulated", number, datetime.now(), lines, Buyer(name="sam"), channel="simulated"
        )

    def _reset(self):
        self._shop.reset()
        self.orders = {number: order for number, order in self.orders.items() if order.platform == "table"}

    def _product(self, sku):
        choice = self._random.choice
        options = {"C": ("S", "Black"), "D": ("M", "Black"), "E": ("M", "Red"), "F": ("L", "Red")}.get(
            sku, ()
        )
        return product(
            sku,
            price=2 * self._random.randint(1, 30),
            stock=self._random.randint(40, 90),
            cost=choice([None, 1.25, 3]),
            category=choice(["", "toys", "tools"]),
            vendor=choice(["", "North", "South"]),
            supplier=choice(["", "", "Mill"]),
            tags=self._random.sample(["sale", "new", "summer"], self._random.randint(0, 3)),
            kind=KINDS.get(sku, "goods"),
            options=options,
            title="Article Tee" if options else f"Article {sku}",
        )

    def _order(self, number, sign=None, placed_at=None):
        random, choice = self._random, self._random.choice
        sign = sign or (-1 if random.random() < 0.1 else 1)
        lines = [
            line(choice(SKUS), sign * random.randint(1, 4), 2 * random.randint(1, 30))
            if random.random() < 0.8
            else line(choice(SKUS), sign * Decimal(random.randint(1, 25)) / 10, 40 * random.randint(1, 3))
            for _ in range(random.randint(1, 4))
        ]
        # Midnight stands for a source that gives only the day.
        seconds = random.randrange(86_400) if random.random() < 0.9 else 0
        order = Order(
            "table",
            str(number),
            placed_at or datetime.combine(self.day(), datetime.min.time()) + timedelta(seconds=seconds),
            lines,
            Buyer(
                id=choice(["", *(f"c{n}" for n in range(12))]),
                country=choice(["", "DE", "FR", "US"]),
                region=choice(["", "East", "West"]),
                city=choice(["", "Ayr", "Bath", "Cork"]),
            ),
            status=choice(["delivered"] * 6 + ["pending", "cancelled", "test"]),
            currency=choice(["USD"] * 12 + ["AED"]),
            channel=choice(["", "web", "pos"]),
            location=choice(["", "Stall", "Store"]),
            payment_method=choice(["", "Cash", "PayPal"]),
        )
        if sign < 0:
            return order
        for each in lines:
            each.compare_at = choice([None, None, each.unit_price + 10, each.unit_price - 1])
        rare = [self._free, self._exchange, self._unpriced]
        return choice(rare)(order) if not placed_at and random.random() < 0.15 else self._charged(order)

    def _charged(self, order):
        choice = self._random.choice
        goods = sum(each.quantity * each.unit_price for each in order.lines)
        order.discount_code = choice(["", "", "TEN"])
        order.discount = goods / 10 if order.discount_code else Decimal(0)
        # Gift cards take no share of these, so if a kind changed the other lines' shares would not be whole.
        if not any(each.item.sku in CHANGING for each in order.lines):
            taxed = sum(_paid(order, each) for each in order.lines if each.item.sku != "CARD")
            order.tax, order.shipping = (Decimal(taxed) * choice([0, n]) / 10 for n in (2, 1))
        order.total = goods - order.discount + order.tax + order.shipping
        order.payment_status = choice(["paid"] * 4 + ["pending"])
        return self._refunded(order) if self._random.random() < 0.25 else order

    def _free(self, order):
        lines = [replace(each, discount=each.quantity * each.unit_price) for each in order.lines]
        return replace(order, lines=lines, total=Decimal(0))

    def _exchange(self, order):
        back = line(self._random.choice(SKUS), -1, 2 * self._random.randint(1, 30))
        back.returned_at = self._random.choice([None, self._later(order)])
        return replace(order, lines=[*order.lines, back])

    def _unpriced(self, order):
        return replace(order, lines=[replace(each, unit_price=None, compare_at=None) for each in order.lines])

    def _later(self, order):
        later = order.placed_at + timedelta(self._random.randrange(1, 60), self._random.randrange(86_400))
        return min(later, max(order.placed_at, datetime.now().replace(microsecond=0)))

    def _corrected(self, old):
        """With its day, its customer and its sign, or it would be another order of the same number."""
        new = self._order(old.number, 1 if old.lines[0].quantity > 0 else -1, old.placed_at)
        return replace(new, buyer=old.buyer, lines=new.lines if new.total else [*old.lines, *new.lines])

    def _refunded(self, order):
        """One line, or all or half of the money."""
        if not order.total:
            return order
        choice = self._random.choice
        at = choice([None, self._later(order)])
        if self._random.random() < 0.4:
            position, back = choice(list(enumerate(order.lines)))
            paid = _paid(order, back)
            tax = paid / 5 if order.tax and back.item.sku != "CARD" else Decimal(0)
            refund = Refund(paid + tax, at, [RefundedLine(position, back.quantity, paid)], tax=tax)
        else:
            refund = Refund(order.total / choice([1] if _some_units_make_half(order) else [1, 2]), at)
        return replace(order, refunds=[refund])
