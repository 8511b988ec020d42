"""Days, estimates and next steps, as the briefing words them."""

import json
import shlex
from datetime import date

from tango_core.domain.advice import Step
from tango_core.domain.money import UNKNOWN_CURRENCY
from tango_core.domain.text import counted
from tango_core.store.snapshot import Snapshot


def day_text(day: date, today: date) -> str:
    return f"{day.day} {day:%b}" + (f" {day.year}" if abs((today - day).days) > 180 else "")


def about(snapshot: Snapshot, minor: float) -> str:
    """An estimate has no cents."""
    return f"{snapshot.money(round(minor)):,.0f} {snapshot.currency}".removesuffix(f" {UNKNOWN_CURRENCY}")


def estimate(snapshot: Snapshot, value: float, in_money: bool) -> str:
    return about(snapshot, value) if in_money else counted(round(value, 1 if value < 10 else None), "order")


def asking(command: str, tool: str, **arguments: object) -> str:
    """A question, as its reader would put it."""
    given = {name: value for name, value in arguments.items() if value != []}
    typed = {name: ",".join(each) if isinstance(each, list) else str(each) for name, each in given.items()}
    flags = (f"--{name.replace('_', '-')} {shlex.quote(value)}" for name, value in typed.items())
    call = f"`{tool}`" + (f" `{json.dumps(given, ensure_ascii=False, default=str)}`" if given else "")
    return str(Step(" ".join([command, *flags]), call))
