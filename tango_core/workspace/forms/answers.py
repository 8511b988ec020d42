"""Checks one answer, and gives it in the one spelling that is stored."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

from tango_core.catalog.lookup import one_product, plainest_name
from tango_core.domain.errors import BadRequest
from tango_core.domain.quantities import exact
from tango_core.domain.records import MAX_UNITS
from tango_core.domain.text import clip, fold, one_line, some_of
from tango_core.fulfillment.order_lookup import order_named, unique_name
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import plain_name
from tango_core.workspace.documents import unquoted
from tango_core.workspace.models.forms import Question

OF_THE_SHOP = ("order", "product", "products")
MAX_TEXT_LENGTH = 2_000
MAX_PRODUCTS = 1_000
_LARGEST = 10**15
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_WANTED = {
    "text": f"text of up to {MAX_TEXT_LENGTH:,} characters",
    "integer": "a whole number",
    "number": "a plain number, such as 1200.5",
    "boolean": "true or false",
    "date": "a date written YYYY-MM-DD",
}


def answer_to(call: CallContext, question: Question, given: Any) -> Any:
    if question.type not in OF_THE_SHOP:
        return plain_answer(question, given)
    if question.type == "order":
        return unique_name(call.snapshot, order_named(call.snapshot, _name(question, given)))
    if question.type == "product":
        return _product(call, question, given)
    listed = unquoted(given) if isinstance(given, str) and given.lstrip().startswith("[") else given
    listed = listed if isinstance(listed, list) else [listed]
    if not 0 < len(listed) <= MAX_PRODUCTS:
        raise BadRequest(f"`{question.id}` takes 1 to {MAX_PRODUCTS:,} products.")
    products = [_product(call, question, each) for each in listed]
    if len({each["sku"] for each in products}) < len(products):
        raise BadRequest(f"`{question.id}` lists a product twice. Give it once, with its whole quantity.")
    return products


def plain_answer(question: Question, given: Any) -> Any:
    text = given.strip() if isinstance(given, str) else str(given) if type(given) is int else ""
    match question.type:
        case "text" if fold(one_line(text)) and len(text) <= MAX_TEXT_LENGTH:
            return "\n".join(map(one_line, text.splitlines()))
        case "choice":
            options = question.options or []
            alike = [each for each in options if plain_name(fold(each)) == plain_name(fold(text))]
            if text in options or len(alike) == 1:
                return text if text in options else alike[0]
            raise BadRequest(f"`{question.id}` takes one of: {some_of(options, 30)}.")
        case "boolean" if isinstance(flag := _FLAGS.get(text.lower(), given), bool):
            return flag
        case "date" if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            with suppress(ValueError):
                return date.fromisoformat(text).isoformat()
        case "integer" | "number" if (
            type(number := unquoted(given)) in (int, float) and abs(number) < _LARGEST
        ):
            if question.type == "number" or number == int(number):
                return _within_bounds(question, int(number) if number == int(number) else number)
    raise BadRequest(f"`{question.id}` takes {_WANTED[question.type]}, not {clip(repr(given), 60)}.")


def _within_bounds(question: Question, number: float) -> float:
    if question.minimum is not None and number < question.minimum:
        raise BadRequest(f"`{question.id}` is at least {question.minimum:,.15g}.")
    if question.maximum is not None and number > question.maximum:
        raise BadRequest(f"`{question.id}` is at most {question.maximum:,.15g}.")
    return number


def _product(call: CallContext, question: Question, given: Any) -> dict[str, Any]:
    parts = given if isinstance(given, dict) else {"sku": given}
    quantity = parts.get("quantity", 1)
    if (
        parts.keys() - {"sku", "name", "quantity"}
        or type(quantity) not in (int, float)
        or not 0 < quantity <= MAX_UNITS
    ):
        raise BadRequest(
            f'For `{question.id}`, a product is a SKU, or like {{"sku": "MUG-1", "quantity": 2}}.'
        )
    row = one_product(call.snapshot, call.words.meant("product", _name(question, parts.get("sku"))))
    if quantity % 1 and not row.in_fractions:
        raise BadRequest(f"For `{question.id}`, give a whole quantity: {row.name} is sold in whole units.")
    counted = {"quantity": exact(quantity)} if "quantity" in parts else {}
    return {"sku": plainest_name(call.snapshot, row), "name": row.name, **counted}


def _name(question: Question, given: Any) -> str:
    if type(given) not in (str, int) or not (name := one_line(str(given))) or len(name) > MAX_TEXT_LENGTH:
        wanted = "an order number" if question.type == "order" else "a SKU, id or whole name"
        raise BadRequest(f"`{question.id}` takes {wanted}.")
    return name
