"""Amounts are whole minor units. Unit prices are whole millionths, since a screw can cost 0.004."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from tango_core.domain.errors import BadRequest

MICROS = 1_000_000
# ISO 4217's code for "no currency": the files named none, and Tango does not guess one.
UNKNOWN_CURRENCY = "XXX"
# Keeps a price in millionths, and any realistic sum of amounts, inside 64 bits.
MAX_AMOUNT = 10**12

# ISO 4217's own exponents. Babel's follow local habit and change between its releases,
# which would rescale stored amounts.
UNUSUAL_DIGITS = {
    **dict.fromkeys("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(), 0),  # noqa: SIM905
    **dict.fromkeys("BHD IQD JOD KWD LYD OMR TND".split(), 3),  # noqa: SIM905
}


def digits(currency: str) -> int:
    return UNUSUAL_DIGITS.get(currency, 2)


def micros_per_minor(currency: str) -> int:
    return int(MICROS // 10 ** digits(currency))


def is_in_currency(code: str, shop_currency: str) -> bool:
    """An amount that names no currency is the shop's, unless it was rounded to other decimals."""
    return code == shop_currency or (code == UNKNOWN_CURRENCY and digits(code) == digits(shop_currency))


def currency_code(text: str) -> str:
    from babel.numbers import is_currency

    code = text.strip().upper()
    if not is_currency(code):
        raise BadRequest(f"'{text}' is not a currency code. Use three letters, such as USD, EUR or GBP.")
    return code


@lru_cache(maxsize=65_536)
def to_micros(amount: Decimal) -> int:
    return int((amount * MICROS).to_integral_value(ROUND_HALF_UP))


@lru_cache(maxsize=65_536)
def to_minor(amount: Decimal, step: int) -> int:
    """A minor unit is `step` millionths."""
    return divide(to_micros(amount), step)


def from_micros(micros: int | None) -> float | None:
    return None if micros is None else micros / MICROS


def to_major(minor: int, currency: str) -> float:
    return float(int(minor) / 10 ** digits(currency))


def money_text(amount: float | None, currency: str) -> str:
    """With the currency's code, since many share a symbol."""
    if amount is None:
        return "unknown"
    return f"{amount_text(amount, currency)} {currency}".removesuffix(f" {UNKNOWN_CURRENCY}")


def amount_text(amount: float | None, currency: str) -> str:
    """For a table: blank if unknown, and with more decimals where a unit cost needs them."""
    if amount is None:
        return ""
    places = next(n for n in range(digits(currency), 7) if round(amount, n) == round(amount, 6))
    return f"{amount:z,.{places}f}"


def divide(numerator: int, denominator: int) -> int:
    """Whole-number division with halves away from zero, so a return mirrors its sale."""
    quotient = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    return quotient if (numerator < 0) == (denominator < 0) else -quotient


def nearest(value: Any) -> Any:
    """Halves go away from zero, so that a return mirrors its sale."""
    return (abs(value) + 0.5) // 1 * (1 - 2 * (value < 0))


def at_rate(amount: int, factor: float) -> int:
    return amount if factor == 1 else int(nearest(amount * factor))


def spread(amount: int, weights: Sequence[int]) -> list[int]:
    """Shares of `amount` in proportion to `weights` (equal if all are zero) that add up exactly."""
    if not any(weights):
        weights = [1] * len(weights)
    whole = sum(weights)
    shares, weight_so_far, given = [], 0, 0
    for weight in weights:
        weight_so_far += weight
        due = divide(amount * weight_so_far, whole)
        shares.append(due - given)
        given = due
    return shares


def percent(part: float, whole: float) -> float | None:
    """To one decimal, halves up. None where there is no positive base to compare with."""
    return rounded(100 * part / whole, 1) if whole > 0 else None


def percent_change(now: float | None, before: float | None) -> float | None:
    return None if now is None or before is None else percent(now - before, before)


def rounded(value: float, places: int) -> float:
    scale = 10.0**places
    return (value * scale + 0.5) // 1 / scale
