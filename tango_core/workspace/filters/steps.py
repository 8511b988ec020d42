"""The steps that build a filter."""

from collections.abc import Sequence
from typing import Any

from tango_core.domain.countries import country_code, country_name
from tango_core.domain.errors import BadRequest
from tango_core.domain.text import counted
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.filters.conditions import (
    EQUALITIES,
    PRODUCT,
    Stored,
    checked,
    depth,
    either,
    in_words,
    is_product,
    joined,
    leaves,
)
from tango_core.workspace.filters.shop_table import ShopTable
from tango_core.workspace.filters.table import FilterTable
from tango_core.workspace.filters.tables import table_named
from tango_core.workspace.models.filters import Condition, FilterStep, FilterStepped, NewCondition, NewFilter
from tango_core.workspace.revisions import Kind, State, Version

MAX_CONDITIONS = 2_000
MAX_DEPTH = 8


def _apply(state: State, step: Stored) -> None:
    state["conditions"].append(step)
    state["count"] += len(list(leaves([step])))


FILTER = Kind("filter", "flt", _apply)


def start_filter(call: CallContext, query: NewFilter) -> FilterStepped:
    table = table_named(call, query.table)
    state = {"table": table.name, "conditions": [], "count": 0}
    return _stepped(call, call.start(FILTER, state, f"All {table.name}", query.alias), fields=table.fields)


def add_condition(call: CallContext, query: NewCondition) -> FilterStepped:
    if (query.condition is None) == (query.any_of is None):
        raise BadRequest("Give either `condition` or `any_of`.")
    parent = call.revisions.open(FILTER, query.filter_id)
    table = table_named(call, parent.state["table"])
    step = joined(
        "anyOf", [_stored(call, table, each) for each in (query.condition, *(query.any_of or ())) if each]
    )
    if depth(step) > MAX_DEPTH:
        raise BadRequest(f"Filters nest at most {MAX_DEPTH} levels deep.")
    if parent.state["count"] + len(list(leaves([step]))) > MAX_CONDITIONS:
        raise BadRequest(
            f"A filter holds at most {MAX_CONDITIONS:,} conditions. `in` takes many values in one."
        )
    return _stepped(call, call.revisions.step(parent, step, in_words(step, table), query.alias))


def compress_filter(call: CallContext, query: FilterStep) -> FilterStepped:
    old = call.revisions.open(FILTER, query.filter_id)
    whole = joined("allOf", old.state["conditions"])
    conditions = whole.get("allOf", [whole])
    state = old.state | {"conditions": conditions, "count": len(list(leaves(conditions)))}
    summary = f"Compressed to {counted(state['count'], 'condition')}"
    return _stepped(call, call.start(FILTER, state, summary, query.alias or old.alias, old.id))


def _stepped(call: CallContext, version: Version, **more: Any) -> FilterStepped:
    state = version.state
    return FilterStepped(
        **call.stepped(version),
        filter_id=version.id,
        table=state["table"],
        condition_count=state["count"],
        **more,
    )


def _stored(call: CallContext, table: FilterTable, condition: Condition) -> Stored:
    """Other filters and the dictionary are read now, so nothing later changes what an id means."""
    if condition.filter_id and (condition.field, condition.operator, condition.value) == (None, None, None):
        other = call.revisions.open(FILTER, condition.filter_id).state
        if other["table"] != table.name:
            raise BadRequest(f"'{condition.filter_id}' filters {other['table']}, and this one {table.name}.")
        return joined("allOf", other["conditions"])
    if condition.filter_id or not (condition.field and condition.operator):
        raise BadRequest("A condition has `field`, `operator` and `value`, or else only `filter_id`.")
    stored = checked(table, condition.field, condition.operator, condition.value)
    if not isinstance(table, ShopTable) or condition.operator not in EQUALITIES:
        return stored
    field, many = stored["field"], isinstance(stored["value"], list)
    values = stored["value"] if many else [stored["value"]]
    if field == "category":
        values = [call.words.meant("category", each) for each in values]
    elif field == "country":
        values = [country_name(country_code(call.words.meant("country", each))) or each for each in values]
    elif is_product(table, field):
        values = [call.words.meant("product", each) for each in values]
        for each in values:
            table.numbers_named(PRODUCT, each)
    elif field in ("sku", "product_id", "name") and "product_id" in table.fields:
        return _with_products(call, stored, values)
    return stored | {"value": values if many else values[0]}


def _with_products(call: CallContext, stored: Stored, values: Sequence[str]) -> Stored:
    """Its SKU may be blank or shared and its id may change, so a word becomes a condition on `product`."""
    meant = {each: call.words.meant("product", each) for each in values}
    words = [each for each in meant if meant[each] != each]
    if not words:
        return stored
    rest = [each for each in meant if each not in words]
    return either(stored["operator"], [(PRODUCT, [meant[word] for word in words]), (stored["field"], rest)])
