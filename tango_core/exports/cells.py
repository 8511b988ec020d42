"""The values of an export's cells. They go by column, so that each is worked out and spelt only once."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from tango_core.accounts.coded import Coded, listed
from tango_core.domain.exported import COLUMNS
from tango_core.domain.money import UNKNOWN_CURRENCY, digits

Cells = dict[str, Any]
Columns = Mapping[str, Coded[Any]]


def by_column(table: str, rows: Sequence[Cells]) -> Columns:
    return {name: listed([row.get(name) for row in rows]) for name in COLUMNS[table]}


def major(minor: int | None, currency: str, is_known: object = True) -> Decimal | None:
    return Decimal(minor).scaleb(-digits(currency)) if is_known and minor is not None else None


def from_micros(micros: int | None) -> Decimal | None:
    return None if micros is None else Decimal(micros).scaleb(-6).normalize()


def named(currency: str) -> str:
    return "" if currency == UNKNOWN_CURRENCY else currency
