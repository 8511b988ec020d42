"""What the declaration of a measure says."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

Formula = Callable[..., Any]


@dataclass(frozen=True)
class Measure:
    name: str
    type: Literal["count", "quantity", "money", "percent", "flag"]
    # line: worked out for each line, and added up. sum: the same, and its formula holds for totals too.
    # order: 1 or 0 for each order, which counts once in each group that it has a line in.
    # distinct: how many values other than 0 the orders have.
    # group: worked out from a group's other measures. A pair is a ratio.
    of: Literal["line", "sum", "order", "distinct", "group"]
    formula: Formula
    # Without one, it only serves other measures and reports.
    meaning: str = ""
    # In a report that does not pick its measures: always, where it is known, or never.
    shown: Literal["always", "known", "never"] = "never"
    # The flag without which it is unknown. Zero would be a wrong answer.
    needs: str = ""
    # For one of orders: the flag of the lines that do not count.
    without: str = ""

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return inputs_of(self.formula)

    @property
    def title(self) -> str:
        return self.name.replace("_percent", " %").replace("_", " ").capitalize()


def inputs_of(formula: Formula) -> tuple[str, ...]:
    return formula.__code__.co_varnames[: formula.__code__.co_argcount]
