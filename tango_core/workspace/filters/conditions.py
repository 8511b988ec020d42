"""Checks a condition against its table, and puts conditions into words.

A stored one is `{field, operator, value}`, `{anyOf: [...]}` or `{allOf: [...]}`.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import reduce
from operator import and_, or_
from typing import Any, get_args

import numpy as np

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip, fold, one_line
from tango_core.workspace.documents import unquoted
from tango_core.workspace.filters.shop_table import ShopTable
from tango_core.workspace.filters.table import FilterTable
from tango_core.workspace.models.filters import Operator

Stored = dict[str, Any]
# Only in a condition: a SKU, id or whole name, which is looked up each time as the other tools do.
PRODUCT = "product"
MAX_VALUES = 1_000
MAX_TEXT_LENGTH = 1_000
_LARGEST = 1e18
EQUALITIES = ("equals", "not_equals", "in", "not_in")
VALUELESS = ("is_null", "is_not_null")
COMPARISONS: dict[str, Callable[[Any, list[Any]], Any]] = {
    "equals": np.isin,
    "in": np.isin,
    "greater_than": lambda values, given: values > given[0],
    "greater_than_or_equal": lambda values, given: values >= given[0],
    "less_than": lambda values, given: values < given[0],
    "less_than_or_equal": lambda values, given: values <= given[0],
    "between": lambda values, given: (values >= given[0]) & (values <= given[1]),
}
_ON_TEXT = ("contains", "not_contains", "starts_with", "ends_with")
_OPERATORS = {
    "text": (*EQUALITIES, *_ON_TEXT, *VALUELESS),
    "boolean": ("equals", "not_equals", *VALUELESS),
}
_ON_NUMBERS = tuple(each for each in get_args(Operator) if each not in _ON_TEXT)
_WANTED = {"text": "text", "boolean": "true or false", "date": "a date written YYYY-MM-DD"}
_WORDS = {
    "equals": "is",
    "not_equals": "is not",
    "greater_than": "is over",
    "greater_than_or_equal": "is at least",
    "less_than": "is under",
    "less_than_or_equal": "is at most",
    "in": "is one of",
    "not_in": "is none of",
    "not_contains": "does not contain",
    "is_null": "is unknown",
    "is_not_null": "is known",
}
_WORDS_FOR_DATES = {
    "greater_than": "is after",
    "greater_than_or_equal": "is on or after",
    "less_than": "is before",
    "less_than_or_equal": "is on or before",
}


def is_product(table: FilterTable, field: str) -> bool:
    return field == PRODUCT and isinstance(table, ShopTable) and "product_id" in table.fields


def checked(table: FilterTable, field: str, operator: str, value: Any = None) -> Stored:
    field = field if is_product(table, field) else table.field(field)
    kind = table.fields.get(field, "text")
    allowed = EQUALITIES if is_product(table, field) else _OPERATORS.get(kind, _ON_NUMBERS)
    if operator not in allowed:
        raise BadRequest(
            f"`{field}` holds {kind} values, so it takes: {', '.join(allowed)}.{table.about(field)}"
        )
    condition = {"field": field, "operator": operator}
    if operator in VALUELESS:
        if value is not None and value != "" and unquoted(value) is not True:
            raise BadRequest(f"`{operator}` takes no `value`.")
        return condition
    if operator not in ("in", "not_in", "between"):
        return condition | {"value": _value(table, field, value)}
    values = unquoted(value)
    if not isinstance(values, list) or not 0 < len(values) <= MAX_VALUES:
        raise BadRequest(f"`{operator}` takes a list as its `value`, of at most {MAX_VALUES:,}.")
    values = [_value(table, field, each) for each in values]
    if operator == "between" and (len(values) != 2 or values[0] > values[1]):
        raise BadRequest("`between` takes two values, the lower first. Both are included.")
    return condition | {"value": values}


def _value(table: FilterTable, field: str, given: Any) -> Any:
    kind = table.fields.get(field, "text")
    if given is None or (isinstance(given, str) and not fold(one_line(given))):
        raise BadRequest(f"Give `{field}` a `value`. `is_null` finds the rows that have none.")
    value = (
        given if kind in ("text", "date") else unquoted(given.lower() if isinstance(given, str) else given)
    )
    if kind == "text" and type(value) in (str, int) and len(str(value)) <= MAX_TEXT_LENGTH:
        return one_line(str(value))
    if kind == "date" and isinstance(value, str) and re.fullmatch(r"[12]\d{3}-\d\d-\d\d", value.strip()):
        with suppress(ValueError):
            return date.fromisoformat(value.strip()).isoformat()
    if kind == "boolean" and isinstance(value, bool):
        return value
    if kind in ("number", "money") and type(value) in (int, float) and abs(value) < _LARGEST:
        return value
    wanted = _WANTED.get(kind, "a plain number, such as 1200.5")
    raise BadRequest(f"`{field}` is compared with {wanted}, not {clip(_written(given), 60)}.")


def members(condition: Stored) -> list[Stored]:
    return list(condition.get("anyOf") or condition.get("allOf") or ())


def leaves(conditions: Iterable[Stored]) -> Iterator[Stored]:
    for condition in conditions:
        yield from [condition] if "field" in condition else leaves(members(condition))


def tested_fields(conditions: Iterable[Stored], table: FilterTable) -> list[str]:
    fields = (each["field"] for each in leaves(conditions))
    return list(dict.fromkeys("product_id" if is_product(table, field) else field for field in fields))


def depth(condition: Stored) -> int:
    return 0 if "field" in condition else 1 + max(map(depth, members(condition)), default=0)


def joined(word: str, conditions: list[Stored]) -> Stored:
    """`word` is anyOf or allOf. Repeats and needless nesting are left out."""
    flat = [each for one in conditions for each in one.get(word, [one])]
    distinct = list({json.dumps(each): each for each in flat}.values())
    return distinct[0] if len(distinct) == 1 else {word: distinct}


def either(operator: str, by_field: Iterable[tuple[str, list[Any]]]) -> Stored:
    """For one of the `EQUALITIES` whose values belong to several fields."""
    listed = "not_in" if operator.startswith("not_") else "in"
    parts = [{"field": field, "operator": listed, "value": some} for field, some in by_field if some]
    return joined("anyOf" if listed == "in" else "allOf", parts)


def mapped(condition: Stored, change: Callable[[Stored], Stored]) -> Stored:
    if "field" in condition:
        return change(condition)
    return {word: [mapped(each, change) for each in some] for word, some in condition.items()}


def meeting(condition: Stored, test: Callable[[Stored], Any]) -> Any:
    """Joins the flags that `test` gives for each plain condition."""
    if "field" in condition:
        return test(condition)
    combine = or_ if "anyOf" in condition else and_
    return reduce(combine, (meeting(each, test) for each in members(condition)), combine is and_)


def values_of(condition: Stored) -> list[Any]:
    value = condition.get("value")
    return value if isinstance(value, list) else [value]


def in_words(condition: Stored, table: FilterTable, nested: bool = False) -> str:
    if "field" not in condition:
        parts = [in_words(each, table, True) for each in members(condition)]
        text = (" or " if "anyOf" in condition else " and ").join(parts) or "anything"
        return f"({text})" if nested and len(parts) > 1 else text
    field, operator, value = condition["field"], condition["operator"], condition.get("value")
    is_date = table.fields.get(field) == "date"
    values = [str(each) if is_date else _written(each) for each in values_of(condition)]
    if operator == "between":
        return f"{field} is from {values[0]} to {values[1]} inclusive"
    words = (_WORDS | _WORDS_FOR_DATES if is_date else _WORDS).get(operator, operator.replace("_", " "))
    return f"{field} {words}" if value is None else f"{field} {words} {', '.join(values)}"


def _written(value: Any) -> str:
    return f"'{value}'" if isinstance(value, str) else json.dumps(value)
