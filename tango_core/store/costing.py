"""What each line cost: its goods on the day of the sale, and its share of its order's other costs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import Connection

from tango_core.accounts.coded import Flags, Numbers
from tango_core.domain.cost_rules import COST_LINES, CostRule, in_force
from tango_core.domain.money import digits, micros_per_minor, nearest
from tango_core.domain.periods import day_number
from tango_core.domain.text import fold
from tango_core.store.arrays import Columns
from tango_core.store.derived_facts import Shares
from tango_core.store.ledger.labels import labels_of
from tango_core.store.product_arrays import DAY_BITS, GIFT_CARD, GOODS, read_arrays, read_cost_arrays
from tango_core.store.sales_facts import SPREAD
from tango_core.store.shop_settings import cost_rules


class Costing:
    def __init__(self, connection: Connection, currency: str) -> None:
        self._connection, self._currency = connection, currency
        self.rules = cost_rules(connection)
        products, self._arrays = read_arrays(connection), read_cost_arrays(connection)
        self._product = products.product_of_item
        self.has_costs = len(self._arrays.costs) > 1 or any(each.category == "goods" for each in self.rules)
        kind = products.kind.take(self._product)
        # By item id. Item 0 only ever carries shipping and tax.
        self.items: Columns = {
            "is_goods": (kind == GOODS) * 1,
            "is_gift_card": (kind == GIFT_CARD) * 1,
            "is_sale": (kind != GIFT_CARD) * 1,
            "ships": self._arrays.ships.take(self._product) * (kind == GOODS),
            "needs_cost": self._arrays.needs_cost.take(self._product),
        }

    def items_changed_since(self, before: "Costing") -> Flags:
        if self._for_every_item != before._for_every_item:
            return np.ones(len(self._product), np.bool_)
        now, then = (each.items | {"costs": each._cost_marks()} for each in (self, before))
        return np.asarray(
            np.any([np.resize(then[name], len(now[name])) != now[name] for name in now], axis=0)
        )

    def line_facts(self, entries: Columns, lines: Columns, shares: Shares) -> Columns:
        """Amounts are in minor units, and only the goods' `cost` has fractions."""
        facts, counts = self._goods(entries, lines, shares), entries["is_counted"]
        total = shares.of_order(shares.net) + sum(entries[f"own_{name}"] for name in SPREAD)
        sold = np.maximum(lines["quantity"], 0)
        units = dict.fromkeys(COST_LINES, shares.of_order(sold * lines["is_goods"]))
        units["shipping"] = shares.of_order(sold * lines["ships"])
        applies = dict.fromkeys(COST_LINES, counts) | {
            "fees": counts * (total > 0) * (1 - entries["is_cash"]),
            # Amazon's fee for an order that it ships includes the postage.
            "shipping": counts
            * (units["shipping"] > 0)
            * (1 - (entries["is_in_person"] | entries["is_from_amazon"])),
        }
        for category, line in COST_LINES.items():
            is_open, by_rule = applies[category] > entries[f"has_{line}"], np.zeros(len(total))
            is_known = ~is_open
            for rule, holds in self._holding(category, entries):
                amount = (rule.percent or 0) / 100 * total + self._minor(rule.per_order)
                by_rule += (amount + self._minor(rule.per_unit) * units[category]) * (holds & is_open)
                is_known |= holds
            facts[f"{line}_paid"] = shares.of(entries[f"own_{line}"])
            facts[f"{line}_by_rule"] = shares.of(nearest(by_rule.round(6)).astype(np.int64))
            facts[f"knows_{line}"] = is_known[shares.order][lines["entry"]] * 1
        return facts

    @property
    def _for_every_item(self) -> tuple[Any, ...]:
        return self.has_costs, self._currency, [each for each in self.rules if each.per_month is None]

    def _cost_marks(self) -> Numbers:
        """By item, a number that changes with any step of its cost."""
        steps, costs, ships, _ = self._arrays
        marks = np.zeros(len(ships), np.int64)
        np.add.at(marks, steps >> DAY_BITS, (costs + 1) * (2 * (steps % (1 << DAY_BITS)) + 1) ** 3)
        return marks.take(self._product)

    def _goods(self, entries: Columns, lines: Columns, shares: Shares) -> Columns:
        entry, quantity = lines["entry"], lines["quantity"]
        # What comes back gives back the cost that it was sold at.
        sale = np.where(quantity < 0, shares.order[entry], entry)
        product = self._product.take(lines["item"])
        step = (
            np.searchsorted(self._arrays.cost_steps, product << DAY_BITS | entries["day"][sale], "right") - 1
        )
        is_known = (self._arrays.cost_steps[step] >> DAY_BITS == product) & (product > 0)
        unit_cost = self._arrays.costs[step] * is_known / micros_per_minor(self._currency)

        is_estimated = np.zeros(len(entry), np.bool_)
        for rule, holds in self._holding("goods", entries):
            price, units = _of_its_sale(shares, lines, lines["charged"], np.maximum(quantity, 0))
            price = np.where(units > 0, price, abs(shares.net)) / np.where(
                units > 0, units, abs(quantity) + (quantity == 0)
            )
            stands_in = holds[sale] & ~is_known & (lines["needs_cost"] > 0)
            unit_cost += ((rule.percent or 0) / 100 * price + self._minor(rule.per_unit)) * stands_in
            is_estimated |= stands_in
        if lines["written_off"].any():
            lost, back = _of_its_sale(shares, lines, lines["written_off"], np.maximum(-quantity, 0))
            quantity = quantity * np.where(quantity < 0, 1 - np.minimum(lost / (back + (back == 0)), 1), 1)
        lacks_cost = ~(is_known | is_estimated)
        return {
            "cost": quantity * unit_cost,
            "is_estimated": is_estimated * 1,
            "lacks_cost": lacks_cost * self.has_costs * 1,
            "is_costless": lacks_cost * lines["needs_cost"],
            # Money that is paid back without the goods moves no cost.
            "moves_cost": ((quantity != 0) | (lines["charged"] != 0)) * 1,
        }

    def _holding(self, category: str, entries: Columns) -> Iterator[tuple[CostRule, Flags]]:
        """Each rule, and the entries that it holds for. Of one name, the narrowest wins."""
        taken: dict[str, Flags] = {}
        for rule, period in reversed(in_force(self.rules)):
            if rule.category == category and rule.per_month is None:
                holds = (entries["day"] >= day_number(period.start)) & (
                    entries["day"] < day_number(period.end)
                )
                for name in ("channel", "payment_method"):
                    if wanted := fold(getattr(rule, name)):
                        labels = labels_of(self._connection, name).items()
                        holds &= np.isin(entries[name], [at for at, text in labels if fold(text) == wanted])
                earlier = taken.get(fold(rule.name), np.zeros_like(holds))
                taken[fold(rule.name)] = earlier | holds
                yield rule, holds & ~earlier

    def _minor(self, amount: float | None) -> float:
        return float((amount or 0) * 10 ** digits(self._currency))


def _of_its_sale(shares: Shares, lines: Columns, *columns: Any) -> Iterator[Any]:
    """For each line, the columns' sums over its item's lines in its order and that order's refunds."""
    _, pair = np.unique(shares.order[lines["entry"]] << 32 | lines["item"], return_inverse=True)
    return (np.bincount(pair, each)[pair] for each in columns)
