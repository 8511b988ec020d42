"""`tango orders`: the stuck ones, one order's story, escalations and thresholds."""

import re
from typing import Annotated, Any

import typer

import tango_core
from tango_core.fulfillment.clock import WEEKDAYS
from tango_core.fulfillment.models import FlaggedQuery, NewEscalation, NewThresholds, OneOrder, Resolution
from tango_desktop.cli import orders_output as output
from tango_desktop.cli.options import COMMAND_LINE, AsJson, Everything, Limit, ShopName
from tango_desktop.cli.queries import answer, given
from tango_desktop.cli.shortlists import Shortlist
from tango_desktop.display.terminal import print_done, print_json

orders = typer.Typer(help="Find, explain and escalate stuck orders.")

Order = Annotated[str, typer.Argument(metavar="ORDER", help="An id or number, such as 1042.")]


def _hours(flag: str, stage: str) -> Any:
    return typer.Option(flag, metavar="HOURS", help=f"Allowed {stage}.")


@orders.callback(invoke_without_command=True)
def _flagged_by_default(
    context: typer.Context, everything: Everything = False, shop: ShopName = None, as_json: AsJson = False
) -> None:
    if context.invoked_subcommand is None:
        flagged(everything=everything, shop=shop, as_json=as_json)
    elif shop or as_json or everything:
        raise typer.BadParameter(f"Put options after `{context.invoked_subcommand}`.")


@orders.command()
def flagged(
    include_old: Annotated[bool, typer.Option("--include-old", help="Also orders of any age.")] = False,
    limit: Limit = None,
    everything: Everything = False,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """List the orders that are past a threshold or have a payment fault."""
    reply = answer(
        tango_core.open_shop(shop).flagged_orders, FlaggedQuery, include_old=include_old, limit=limit
    )
    if as_json:
        print_json(reply)
    else:
        output.print_flagged(reply, Shortlist(everything, limit))


@orders.command()
def show(
    order: Order, everything: Everything = False, shop: ShopName = None, as_json: AsJson = False
) -> None:
    """Show an order, its timeline, and why it is stuck."""
    reply = answer(tango_core.open_shop(shop).order, OneOrder, order_id=order)
    if as_json:
        print_json(reply)
    else:
        output.print_story(reply, Shortlist(everything))


@orders.command()
def escalate(
    order: Order,
    reason: Annotated[str | None, typer.Option(help="For whoever takes it up.")] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Record that a flagged order needs a person."""
    opened = tango_core.open_shop(shop, actor=COMMAND_LINE)
    reply = answer(opened.create_escalation, NewEscalation, order_id=order, reason=reason)
    print_done(reply, as_json, f"Order {reply.escalation.order_id} is escalated as {reply.escalation.id}.")


@orders.command()
def resolve(
    order: Annotated[str, typer.Argument(metavar="ORDER", help="The order, or an id such as ESC-0001.")],
    note: Annotated[str, typer.Option(help="What was done.")],
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Close an order's escalation, with a note."""
    opened = tango_core.open_shop(shop, actor=COMMAND_LINE)
    reply = answer(opened.resolve_escalation, Resolution, order_id=order, note=note)
    print_done(reply, as_json, f"Resolved {reply.escalation.id}, of order {reply.escalation.order_id}.")


@orders.command()
def escalations(everything: Everything = False, shop: ShopName = None, as_json: AsJson = False) -> None:
    """List the escalations, open ones first."""
    reply = tango_core.open_shop(shop).escalations()
    if as_json:
        print_json(reply)
    else:
        output.print_escalations(reply, Shortlist(everything))


@orders.command()
def thresholds(
    picking: Annotated[float | None, _hours("--picking-hours", "in picking")] = None,
    packing: Annotated[float | None, _hours("--packing-hours", "in packing")] = None,
    handoff: Annotated[float | None, _hours("--carrier-handoff-hours", "waiting for the carrier")] = None,
    unshipped: Annotated[float | None, _hours("--unshipped-hours", "where no stage is known")] = None,
    working_days: Annotated[
        str | None, typer.Option(metavar="DAYS", help="Count only these, such as mon-fri or mon,wed, or all.")
    ] = None,
    max_age_days: Annotated[
        int | None, typer.Option(metavar="DAYS", help="Older orders raise no alarm.")
    ] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Show or set how long this shop's orders may wait."""
    opened = tango_core.open_shop(shop, actor=COMMAND_LINE)
    values = given(
        {
            "picking_hours": picking,
            "packing_hours": packing,
            "carrier_handoff_hours": handoff,
            "unshipped_hours": unshipped,
            "working_days": None if working_days is None else _days(working_days),
            "max_age_days": max_age_days,
        }
    )
    reply = answer(opened.set_thresholds, NewThresholds, **values) if values else opened.thresholds()
    if as_json:
        print_json(reply)
    else:
        output.print_thresholds(reply.thresholds)


def _days(text: str) -> list[str]:
    """A range may run over the weekend, as sun-thu does."""
    days: list[str] = []
    for part in re.sub(r"\s*-\s*", "-", text.lower()).replace("all", "mon-sun").replace(",", " ").split():
        ends = [at for word in part.split("-") for at, day in enumerate(WEEKDAYS) if word.startswith(day)]
        if len(ends) != part.count("-") + 1 or len(ends) > 2:
            raise typer.BadParameter("Write --working-days like mon-fri, mon,wed,fri or all.")
        days += [WEEKDAYS[(ends[0] + step) % 7] for step in range((ends[-1] - ends[0]) % 7 + 1)]
    return days
