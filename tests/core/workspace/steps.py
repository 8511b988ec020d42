"""Shorthand for the workspace's tools."""

import pytest

from tango_core import TangoError
from tests.calls import ask, every_row


def where(field, operator="equals", value=None):
    return {"field": field, "operator": operator, "value": value}


def filtered(table, *conditions, shop=None, **arguments):
    """Gives the filter's id. A list is any-of."""
    tip = ask("filter_init", shop, table=table, **arguments)["filterId"]
    for each in conditions:
        step = {"any_of" if isinstance(each, list) else "condition": each}
        tip = ask("filter_add", shop, filter_id=arguments.get("alias", tip), **step)["filterId"]
    return tip


def rows(table, *conditions, **arguments):
    return every_row("filter_execute", "rows", filter_id=filtered(table, *conditions), **arguments)


def column(field, table, *conditions):
    return [row[field] for row in rows(table, *conditions, columns=[field], sort=[{"field": field}])]


def sums(*fields):
    return [{"function": "sum", "field": field, "name": field} for field in fields]


def refusal(tool, **arguments):
    with pytest.raises(TangoError) as caught:
        ask(tool, **arguments)
    return str(caught.value)
