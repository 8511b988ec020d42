"""Prints a backtest for a terminal: the money first, then the curve, then the forecast's scores."""

import math
from typing import Any

from tango_core.domain.money import money_text
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.text import counted
from tango_core.planning.models.forecast import Backtest, Curves
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import fitting, print_notes, print_table, say, say_wrapped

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
    assert reply.replayed.end
    days = f"from {reply.replayed.start} through {reply.replayed.end - ONE_DAY}"
    say_wrapped(f"{reply.shop}, ordering weekly {days}{_in_money(reply)}")
    say()
    print_table(fitting(_POLICIES, reply.policies, ""), reply.policies)
    if curve := _curve(reply.curves):
        say(f"\n{curve}")
    if reply.savings:
        say()
        print_table(_SAVINGS, reply.savings)
    say()
    say_wrapped(
        f"{reply.cases:,} forecasts of {counted(reply.days, 'day')} at {reply.service_level * 100:g}%, "
        f"from {counted(len(reply.origins), 'origin')} ({reply.origins[0]} to {reply.origins[-1]})"
    )
    say()
    print_table(_SCORES, reply.scores)
    if reply.pinball_ratio is not None:
        say(f"\nTango's pinball loss is {reply.pinball_ratio:.2f} of the rule's.")
    print_notes(reply.notes)


def _in_money(reply: Backtest) -> str:
    tango, *_, usual, _, best = (each.total_cost for each in reply.policies)
    if tango is None or usual is None or best is None:
        return ""
    return (
        f": holding stock and losing sales would have cost {money_text(tango, reply.currency)} with Tango, "
        f"{money_text(usual, reply.currency)} with the usual rule, and {money_text(best, reply.currency)} "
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
