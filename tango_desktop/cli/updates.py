"""`tango update`."""

from typing import Annotated, Any

import typer
from pydantic.alias_generators import to_snake

import tango_core
from tango_core.changes.models import Edit, UpdateQuery
from tango_core.domain.quantities import quantity_text
from tango_desktop.cli.options import COMMAND_LINE, AsJson, ShopName
from tango_desktop.cli.purchases import parsed_lines
from tango_desktop.cli.queries import answer, given
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import spaced
from tango_desktop.display.terminal import print_json, print_notes, print_table, say, say_answer


def _value(value: float | str | None) -> str:
    return "none" if value is None else value if isinstance(value, str) else quantity_text(value)


_EDITS: list[Column[Edit]] = [
    Column("", "name"),
    Column("", lambda edit: spaced(to_snake(edit.field))),
    Column("Before", lambda edit: _value(edit.before)),
    Column("After", lambda edit: _value(edit.after)),
]


def _of_supplier(meaning: str, metavar: str = "AMOUNT") -> Any:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel="Terms of --supplier")


def update(
    products: Annotated[
        list[str] | None, typer.Argument(metavar="[PRODUCT]...", help="A SKU, product id or name.")
    ] = None,
    stock: Annotated[float | None, typer.Option(help="As counted now.")] = None,
    cost: Annotated[float | None, typer.Option(help="What one unit costs you.")] = None,
    cost_from: Annotated[
        str | None, typer.Option(metavar="DATE", help="The day that --cost holds from. Default: today.")
    ] = None,
    price: Annotated[float | None, typer.Option(help="What one unit sells for.")] = None,
    supplier: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    lead_time: Annotated[
        int | None,
        typer.Option(
            "--lead-time", "--lead-time-days", help="Days. Without a product, for all of --supplier."
        ),
    ] = None,
    case_pack: Annotated[int | None, typer.Option(help="Units in a pack.")] = None,
    min_order: Annotated[int | None, typer.Option(help="The fewest units you can order.")] = None,
    sells_like: Annotated[
        str | None,
        typer.Option(metavar="PRODUCT", help="A product or style whose history it borrows while new."),
    ] = None,
    component: Annotated[
        list[str] | None,
        typer.Option(metavar="PRODUCT=QUANTITY", help="Makes it a bundle. Repeat it for each."),
    ] = None,
    min_order_value: Annotated[float | None, _of_supplier("The least that an order may come to.")] = None,
    free_freight_from: Annotated[float | None, _of_supplier("The order value that ships free.")] = None,
    freight: Annotated[float | None, _of_supplier("What a smaller order pays for freight.")] = None,
    order_day: Annotated[str | None, _of_supplier("The weekday for orders, or any.", "DAY")] = None,
    clear: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Go back to the imported value, such as of cost.")
    ] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Set counts, costs, prices and supplier terms in Tango's copy of the shop."""
    values = given(
        {
            "stock": stock,
            "cost": cost,
            "cost_from": cost_from,
            "price": price,
            "supplier": supplier,
            "lead_time_days": lead_time,
            "case_pack": case_pack,
            "min_order": min_order,
            "sells_like": sells_like,
            "components": parsed_lines(component),
            "clear": [_field(name) for name in clear] if clear else None,
        }
    )
    amounts = {"min_order_value": min_order_value, "free_freight_from": free_freight_from, "freight": freight}
    terms = given(amounts | {"order_day": order_day})
    if products and not terms:
        updates = {"products": [{"sku": product, **values} for product in products]}
    elif not products and supplier and values.keys() <= {"supplier", "lead_time_days"}:
        updates = {"suppliers": [values | terms]}
    else:
        raise typer.BadParameter(
            "Name a product and its new values, or give --supplier alone with its terms, such as --lead-time."
        )
    reply = answer(tango_core.open_shop(shop, actor=COMMAND_LINE).update_products, UpdateQuery, **updates)
    if as_json:
        print_json(reply)
        return
    if reply.edits:
        say_answer(f"{reply.summary}. `tango undo {reply.change_id}` takes this back.")
        print_table(_EDITS, reply.edits)
    else:
        say(f"{reply.summary}.")
    print_notes(reply.notes)


def _field(option: str) -> str:
    name = option.lower().strip("-").replace("-", "_")
    return {"lead_time": "lead_time_days", "component": "components"}.get(name, name)
