"""A platform's JSON values as the records take them."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from tango_core.domain.countries import country_code
from tango_core.domain.errors import PlatformFault
from tango_core.domain.money import digits
from tango_core.domain.quantities import Quantity, as_stated
from tango_core.domain.records import ZERO, Buyer
from tango_core.domain.text import one_line

# What reading a reply of another shape raises.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


@contextmanager
def reading(record: str) -> Iterator[None]:
    try:
        yield
    except MISSHAPEN as error:
        raise PlatformFault(
            f"Tango cannot read {one_line(record)} ({type(error).__name__}), and syncs nothing without it. "
            "Open and save it on the platform, or update Tango."
        ) from error


def text(value: Any) -> str:
    return "" if value is None else one_line(str(value))


def first(rows: Any) -> dict[str, Any]:
    return rows[0] if rows else {}


def amount(value: Any) -> Decimal:
    return Decimal(value) if value else ZERO


def units(value: Any) -> Quantity:
    return as_stated(float(value or 0))


def buyer(customer_id: str, name: Any, email: Any, city: Any, region: Any, country: Any) -> Buyer:
    """The email leads, because exports know a customer by nothing else."""
    place = text(city), text(region), country_code(text(country)) if country else ""
    return Buyer("" if text(email) else customer_id, text(name), text(email), *place)


def without_tax(
    gross: Decimal, discount: Decimal, net: Decimal, currency: str
) -> tuple[Decimal, Decimal, Decimal]:
    """`Line.stated` for prices that may include tax, given what the line brought in without it."""
    paid = gross - discount
    bare_discount = round(discount * net / paid, digits(currency)) if paid else discount
    return net + bare_discount, bare_discount, ZERO
