"""What an error or a note tells its reader to do next, worded for whoever is reading.

A message is worded as it is made, so one that names a step, argument or option cannot be a constant.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Step(NamedTuple):
    """Each way to do one thing. It has a command, or else a tool and a key."""

    command: str = ""
    tool: str = ""
    # In the dashboard.
    screen: str = ""
    key: str = ""
    label: str = ""

    def __str__(self) -> str:
        return _READER.get().step(self)

    def of(self, words: str) -> "Step":
        return self._replace(command=f"{self.command} {words}")


FIND_ORDERS = Step("", "`find_orders`", "orders", "/", "Search")
PENDING_ORDERS = Step("", "`find_orders` with `status` pending", "orders", "f", "Filter")
FIND_PRODUCTS = Step("", "`list_all_products` with `search`", "products", "/", "Search")
OLD_ORDERS = Step("orders flagged --include-old", "`include_old`")
RESOLVE = Step("orders resolve", "", "orders", "r", "Resolve")
SALES_REPORT = Step(
    "report sales --compare previous_period", "`sales_report` with `compare`", "sales", "c", "Compare"
)
DEAD_STOCK = Step("report inventory --show dead", "`inventory_report`")
SET_LEAD_TIME = Step(
    "update --supplier NAME --lead-time DAYS",
    "`update_products` or `tango update --lead-time`",
    "data",
    "w",
    "What is missing",
)
SET_PROMOTION = Step("planning promotion", "`set_planning`", "restock", "p", "Promotion")
SET_STAKES = Step("planning set", "`set_planning`", "restock", "h", "Settings")
SAVE_PURCHASE = Step(
    "purchase export", "`list_purchase_orders` with `export`", "purchase order", "d", "Save for supplier"
)
IMPORT = Step("import FILE", "", "data", "i", "Import")
LINK = Step("link", "", "data", "l", "Link")
UNLINK = Step("unlink", "", "data", "z", "Unlink")
SYNC = Step("sync", "", "data", "y", "Sync")
USE_SHOP = Step("shop use", "", "data", "u", "Use")
SANDBOX = Step("shop copy --sandbox", "", "data", "c", "Sandbox")
GIVE_RATE = Step("shop rate")
SET_COST = Step("cost", "`set_costs`", "profit", "r", "Add a rule")
LIST_COSTS = SET_COST._replace(key="l", label="The Rules tab")
PROFIT_REPORT = Step("report profit", "`profit_report`", "profit", "0", "Profit")
MERGE = Step("shop merge")
RESTORE = Step("restore", "", "data", "r", "Restore")


class Reader:
    """A model or a program, which calls tools. The other front ends subclass it."""

    calls_tools = True

    def step(self, step: Step) -> str:
        return step.tool or f"`tango {step.command}`"

    def argument(self, place: str) -> str:
        """Of a question. Inside a list, its place is like `lines.0.quantity`."""
        return f"`{place}`"

    def option(self, name: str, *values: str) -> str:
        """Of an import or a link, which no tool makes. It is repeated for each value."""
        flag = "--" + name.replace("_", "-")
        return f"`{' '.join(f'{flag} {value}' for value in values) or flag}`"


class Later(Reader):
    """For text that is stored. Its steps and options stay data, until `worded` has a reader for them."""

    def step(self, step: Step) -> str:
        return "\x1e".join(["\x02step", *step]) + "\x03"

    def option(self, name: str, *values: str) -> str:
        return "\x1e".join(["\x02option", name, *values]) + "\x03"


_STORED = re.compile("\x02(step|option)\x1e([^\x03]*)\x03")
_READER = ContextVar("reader", default=Reader())  # noqa: B039


@contextmanager
def read_by(reader: Reader) -> Iterator[None]:
    """A new thread does not inherit it."""
    token = _READER.set(reader)
    try:
        yield
    finally:
        _READER.reset(token)


def argument(place: str) -> str:
    return _READER.get().argument(place)


def option(name: str, *values: str) -> str:
    return _READER.get().option(name, *values)


def cost_rule(category: str, **values: float | str) -> Step:
    options = (f"--{name.replace('_', '-')} {value}" for name, value in values.items())
    arguments = json.dumps({"category": category} | values)
    return SET_COST.of(" ".join([category, *options]))._replace(tool=f"`set_costs` `{arguments}`")


def reply_field(name: str) -> str:
    """Or a value of one."""
    return to_callers(f"`{name}`") or f"'{name.replace('_', ' ')}'"


def to_callers(text: str) -> str:
    """For what only a tool's caller can use."""
    return text if _READER.get().calls_tools else ""


def worded(stored: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        parts = found[2].split("\x1e")
        return str(Step(*parts[:5])) if found[1] == "step" else option(*parts)

    return _STORED.sub(spelt, stored)
