"""`tango purchase`: make, list, receive and export purchase orders."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import tango_core
from tango_core.domain.text import counted
from tango_core.planning.models.purchases import (
    NewDelivery,
    NewPurchase,
    OrderedLine,
    PurchaseOrder,
    PurchaseQuery,
)
from tango_desktop.cli.options import (
    COMMAND_LINE,
    AsJson,
    Budget,
    CoverDays,
    Everything,
    ServiceLevel,
    ShopName,
)
from tango_desktop.cli.queries import answer, given
from tango_desktop.cli.shortlists import Shortlist, say_what_is_cut
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import day, money, spaced
from tango_desktop.display.terminal import print_json, print_notes, print_table, say, say_answer, say_verbatim
from tango_desktop.new_file import new_file

purchase = typer.Typer(help="Make, list, receive and export purchase orders.", no_args_is_help=True)

Number = Annotated[str, typer.Argument(metavar="ORDER", help="Such as PO-0001.")]
Supplier = Annotated[str | None, typer.Option(metavar="NAME")]
_LINE = re.compile(r"(.+)=\s*([0-9]{1,12}(?:\.[0-9]{1,6})?)\s*(?:@\s*([0-9]{1,12}(?:\.[0-9]+)?))?", re.DOTALL)


def _status(order: PurchaseOrder) -> str:
    return f"{spaced(order.status)}, overdue" if order.overdue else spaced(order.status)


_ORDERS: list[Column[PurchaseOrder]] = [
    Column("Order", "id"),
    Column("Supplier", "supplier"),
    Column("Status", _status),
    Column("Due", "expected_on", "day"),
    Column("Units", "units", "count"),
    Column("To come", "outstanding_units", "count"),
    Column("Cost", "cost", "money"),
]
_LINES: list[Column[OrderedLine]] = [
    Column("Product", lambda line: f"{line.product_name} ({line.sku})" if line.sku else line.product_name),
    Column("Ordered", "quantity", "count"),
    Column("Received", "received", "count"),
    Column("To come", "outstanding", "count"),
    Column("Unit cost", "unit_cost", "money"),
    Column("Cost", "cost", "money"),
]


@purchase.command()
def create(
    lines: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LINE]...",
            help="PRODUCT=QUANTITY[@COST]. The default is the supplier's lines in `tango plan`.",
        ),
    ] = None,
    supplier: Supplier = None,
    budget: Budget = None,
    cover_days: CoverDays = None,
    service_level: ServiceLevel = None,
    expected_on: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="When it is due.")] = None,
    note: Annotated[str | None, typer.Option(help="For the supplier.")] = None,
    reference: Annotated[str | None, typer.Option(help="Your own. The same one never orders twice.")] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Record an order to one supplier. Nothing is sent."""
    reply = answer(
        tango_core.open_shop(shop, actor=COMMAND_LINE).create_purchase_order,
        NewPurchase,
        lines=parsed_lines(lines),
        supplier=supplier,
        budget=budget,
        cover_days=cover_days,
        service_level=service_level,
        expected_on=expected_on,
        note=note,
        reference=reference,
    )
    if as_json:
        print_json(reply)
    else:
        _print_order(reply.purchase_order, reply.notes)


@purchase.command("list")
def list_(
    number: Annotated[str | None, typer.Argument(metavar="[ORDER]", help="Show this one's lines.")] = None,
    supplier: Supplier = None,
    status: Annotated[Literal["open", "received", "closed"] | None, typer.Option()] = None,
    everything: Everything = False,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """List purchase orders, or show one."""
    question = tango_core.open_shop(shop).purchase_orders
    reply = answer(question, PurchaseQuery, purchase_order_id=number, supplier=supplier, status=status)
    if as_json:
        print_json(reply)
    elif not reply.purchase_orders:
        say("No purchase orders. `tango plan` shows what to buy, and `tango purchase create` makes one.")
    elif reply.purchase_orders[0].lines:
        _print_order(reply.purchase_orders[0], reply.notes, everything)
    else:
        orders, shown = reply.purchase_orders, Shortlist(everything).first(reply.purchase_orders)
        to_come = counted(sum(order.outstanding_units for order in orders), "unit")
        say_answer(f"{counted(len(orders), 'purchase order')}, with {to_come} to come.")
        print_table(_ORDERS, shown, reply.currency)
        say_what_is_cut(shown, orders)
        print_notes(reply.notes)


@purchase.command()
def receive(
    number: Number,
    lines: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PRODUCT=QUANTITY]...", help="The default is all that is outstanding."),
    ] = None,
    reference: Annotated[str | None, typer.Option(help="Such as the delivery note's number.")] = None,
    freight: Annotated[
        float | None, typer.Option(metavar="AMOUNT", help="Spread over the units' cost.")
    ] = None,
    duty: Annotated[float | None, typer.Option(metavar="AMOUNT", help="Spread like freight.")] = None,
    already_counted: Annotated[
        bool, typer.Option("--already-counted", help="The latest stock count includes these units.")
    ] = False,
    cancel_rest: Annotated[bool, typer.Option("--cancel-rest", help="No more will come.")] = False,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Record a delivery, and add it to Tango's stock."""
    reply = answer(
        tango_core.open_shop(shop, actor=COMMAND_LINE).receive_purchase_order,
        NewDelivery,
        purchase_order_id=number,
        lines=parsed_lines(lines),
        reference=reference,
        freight=freight,
        duty=duty,
        already_counted=already_counted,
        cancel_rest=cancel_rest,
    )
    if as_json:
        print_json(reply)
    else:
        _print_order(reply.purchase_order, reply.notes)


@purchase.command()
def export(
    number: Number,
    format_: Annotated[
        Literal["csv", "html"] | None,
        typer.Option("--format", help="Default: by the file's name, else html."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new file, or - to print. Default: PO-0001.html.")
    ] = None,
    shop: ShopName = None,
) -> None:
    """Save a purchase order as a printable page or as CSV, to send to the supplier."""
    if output and output.suffix.lower() in (".pdf", ".xlsx", ".docx"):
        raise typer.BadParameter("Name a .html or .csv file. A browser prints the page as PDF.")
    format_ = format_ or ("csv" if output and output.suffix.lower() == ".csv" else "html")
    reply = answer(
        tango_core.open_shop(shop).purchase_orders, PurchaseQuery, purchase_order_id=number, export=format_
    )
    document = reply.document or ""
    if output == Path("-"):
        say_verbatim(document.rstrip("\n"))
        return
    path = output or Path(f"{reply.purchase_orders[0].id}.{format_}")
    with new_file(path, is_csv=format_ == "csv") as file:
        file.write(document)
    say(f"Saved {path}")


def parsed_lines(lines: list[str] | None) -> list[dict[str, Any]] | None:
    parsed = []
    for line in lines or []:
        if not (parts := _LINE.fullmatch(line)):
            raise typer.BadParameter(f"Write {line!r} as PRODUCT=QUANTITY, such as MUG-01=24.")
        cost = parts[3] and float(parts[3])
        parsed.append(given({"sku": parts[1], "quantity": float(parts[2]), "unit_cost": cost}))
    return parsed or None


def _print_order(order: PurchaseOrder, notes: list[str], everything: bool = False) -> None:
    lines, supplier = order.lines or [], f" to {order.supplier}" if order.supplier else ""
    at_least = "at least " if any(line.cost is None for line in lines) else ""
    cost = "" if order.cost is None else f" for {at_least}{money(order.cost, order.currency)}"
    due = f", due {day(order.expected_on)}" if order.outstanding_units else ""
    say_answer(f"{order.id}{supplier}: {counted(order.units, 'unit')}{cost}. It is {_status(order)}{due}.")
    shown = Shortlist(everything).first(lines)
    print_table(_LINES, shown, order.currency)
    say_what_is_cut(shown, lines, way=f"`tango purchase list {order.id} --all`")
    print_notes(notes)
