"""`tango planning`: the price of holding stock, promotions and suppliers' closures."""

from typing import Annotated, Any

import typer

import tango_core
from tango_core.planning.models.settings import PlanSettings, PlanSettingsQuery
from tango_desktop.cli.options import COMMAND_LINE, AsJson, Category, ShopName
from tango_desktop.cli.queries import answer, given
from tango_desktop.display.buy_list import EVENTS
from tango_desktop.display.terminal import print_json, print_notes, print_table, say, say_answer

planning = typer.Typer(
    help="Tell the plan of promotions, closures and what stock costs to hold.", no_args_is_help=True
)

From = Annotated[str, typer.Option("--from", metavar="DATE", help="The first day.")]
To = Annotated[str, typer.Option("--to", metavar="DATE", help="The day after the last one.")]


@planning.command()
def show(shop: ShopName = None, as_json: AsJson = False) -> None:
    """List the settings, promotions and closures."""
    _print(tango_core.open_shop(shop).plan_settings(), as_json)


@planning.command("set")
def set_(
    holding_cost: Annotated[
        float | None,
        typer.Option("--holding-cost", "--holding-cost-percent", metavar="PERCENT", help="Of cost, a year."),
    ] = None,
    assumed_margin: Annotated[
        float | None,
        typer.Option(
            "--assumed-margin", "--assumed-margin-percent", metavar="PERCENT", help="Where no cost is known."
        ),
    ] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Set what stock costs to hold, and the margin of products without a cost."""
    _change(shop, as_json, holding_cost_percent=holding_cost, assumed_margin_percent=assumed_margin)


@planning.command()
def promotion(
    start: From,
    end: To,
    discount: Annotated[
        float | None, typer.Option("--discount", "--discount-percent", metavar="PERCENT")
    ] = None,
    lift: Annotated[
        float | None, typer.Option(help="Times the usual sales. Default: estimated from the discount.")
    ] = None,
    sku: Annotated[str | None, typer.Option("--sku", "--style", help="Only this product or style.")] = None,
    category: Category = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Enter a promotion, so that the plan buys for it."""
    stated = {
        "from": start,
        "to": end,
        "discount_percent": discount,
        "lift": lift,
        "sku": sku,
        "category": category,
    }
    _change(shop, as_json, promotion=given(stated))


@planning.command()
def closure(
    supplier: Annotated[str, typer.Option(metavar="NAME")],
    start: From,
    end: To,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Enter the days that a supplier is closed, so that the plan buys ahead."""
    _change(shop, as_json, closure={"from": start, "to": end, "supplier": supplier})


@planning.command()
def remove(number: int, shop: ShopName = None, as_json: AsJson = False) -> None:
    """Remove a promotion or closure, by its number."""
    _change(shop, as_json, remove=number)


def _change(shop: str | None, as_json: bool, **stated: Any) -> None:
    _print(
        answer(tango_core.open_shop(shop, actor=COMMAND_LINE).set_planning, PlanSettingsQuery, **stated),
        as_json,
    )


def _print(reply: PlanSettings, as_json: bool) -> None:
    if as_json:
        print_json(reply)
        return
    if reply.summary:
        say_answer(f"{reply.summary}. `tango undo {reply.change_id}` takes this back.")
        say()
    say(f"Holding stock costs {reply.holding_cost_percent:g}% of its cost a year.")
    say(f"A product without a cost is taken to have a {reply.assumed_margin_percent:g}% margin.")
    if reply.events:
        print_table(EVENTS, reply.events)
    print_notes(reply.notes)
