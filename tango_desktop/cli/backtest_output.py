"""Prints a backtest for a terminal: the money first, then the curve, then the forecast's scores."""

import math
from typing import Any

from tango_core.domain.text import counted
from tango_core.planning.models.forecast import Backtest, Curves
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import amounts_in, money, span
from tango_desktop.display.terminal import print_notes, print_table, say, say_answer

_ROWS, _WIDTH = 13, 68
_SCORES: list[Column[Any]] = [
    Column("", "method"),
    Column("Absolute error", "mean_absolute_error", "number", places=2),
    Column("Squared error", "mean_squared_error", "number", places=2),
    Column("Bias", "bias_percent", "change"),
    Column("Coverage", "coverage_percent", "percent"),
    Column("Pinball loss", "pinball_loss", "number", places=3),
]
_POLICIES: list[Column[Any]] = [
    Column("Ordering by", "policy"),
    Column("Fill rate", "fill_rate_percent", "percent"),
    Column("Units in stock", "average_stock_units", "number", optional=1, places=0),
    Column("Stock at cost", "average_stock_value", "number", places=0),
    Column("Holding cost", "holding_cost", "number", places=0),
    Column("Lost margin", "lost_margin", "number", places=0),
    Column("Dead stock", "dead_stock", "number", places=0),
]
_SAVINGS: list[Column[Any]] = [
    Column("Fill rate", "fill_rate_percent", "percent"),
    Column("Tango's stock", "tango_stock_value", "number", places=0),
    Column("The rule's", "rule_stock_value", "number", places=0),
    Column("Less stock", "less_stock_percent", "percent"),
]


def print_backtest(reply: Backtest) -> None:
    say_answer(
        _answer(reply), reply.shop, f"ordering weekly, {span(reply.replayed)}", amounts_in(reply.currency)
    )
    print_table(_POLICIES, reply.policies)
    if curve := _curve(reply.curves):
        say(f"\n{curve}")
    if reply.savings:
        print_table(_SAVINGS, reply.savings)
    say()
    say(
        f"{reply.cases:,} forecasts of {counted(reply.days, 'day')} at {reply.service_level * 100:g}%, "
        f"from {counted(len(reply.origins), 'origin')} ({reply.origins[0]} to {reply.origins[-1]})"
    )
    print_table(_SCORES, reply.scores)
    if reply.pinball_ratio is not None:
        say(f"\nTango's pinball loss is {reply.pinball_ratio:.2f} of the rule's.")
    print_notes(reply.notes)


def _answer(reply: Backtest) -> str:
    tango, *_, usual, _, best = (each.total_cost for each in reply.policies)
    if tango is None or usual is None or best is None:
        filled = reply.policies[0].fill_rate_percent
        return (
            "Nothing sold to test on."
            if filled is None
            else f"Tango would have filled {filled:g}% of demand."
        )
    return (
        f"Holding stock and losing sales would have cost {money(tango, reply.currency)} with Tango, "
        f"{money(usual, reply.currency)} with the usual rule, and {money(best, reply.currency)} "
        "with the rule at its best."
    )


def _curve(curves: Curves) -> str:
    """Fill rate against stock. Stock is on a scale of ratios, as the last points of fill cost multiples."""
    points = [
        (math.log(stock), each.fill_rate_percent, mark)
        for mark, curve in (("o", curves.rule), ("T", curves.tango))
        for each in curve
        if each.fill_rate_percent and (stock := each.average_stock_value or each.average_stock_units)
    ]
    xs, ys = {x for x, _, _ in points}, {y for _, y, _ in points}
    if len(xs) < 2 or len(ys) < 2:
        return ""
    left, right, low, high = min(xs), max(xs), min(ys), max(ys)
    cells = [[" "] * _WIDTH for _ in range(_ROWS)]
    for x, y, mark in points:
        cells[round((high - y) / (high - low) * (_ROWS - 1))][
            round((x - left) / (right - left) * (_WIDTH - 1))
        ] = mark
    ends = [f"{math.exp(x):,.0f}" for x in (left, (left + right) / 2, right)]
    what = "Stock at cost" if curves.tango[0].average_stock_value else "Units in stock"
    return "\n".join(
        [
            f"Fill rate by {what.lower()}: T is Tango, o the rule, each at a range of settings",
            *(
                f"{high - (high - low) * at / (_ROWS - 1):4.0f}% |{''.join(row).rstrip()}"
                for at, row in enumerate(cells)
            ),
            f"{'+':>7}{'-' * _WIDTH}",
            f"{'':7}{ends[0]:<20}{ends[1]:^{_WIDTH - 40}}{ends[2]:>20}",
        ]
    )
