"""`tango cost`."""

from typing import Annotated, Any

import typer

import tango_core
from tango_core.domain.text import counted
from tango_core.profit.models import RulesQuery
from tango_desktop.cli.options import COMMAND_LINE, AsJson, ShopName
from tango_desktop.cli.queries import answer, given
from tango_desktop.display.cost_rules import RULE_COLUMNS, rule_about
from tango_desktop.display.terminal import print_json, print_notes, print_table, say, say_answer

_EXAMPLES = """No rules yet. For example:
  tango cost fees --percent 2.9 --per-order 0.30
  tango cost shipping --per-order 4.50
  tango cost goods --percent 40
  tango cost rent --per-month 1200 --from 2026-01-01"""


def _amount(description: str) -> Any:
    return typer.Option(metavar="AMOUNT", help=description)


def cost(
    category: Annotated[
        str | None, typer.Argument(help="fees, shipping, goods, ads, or another expense such as rent.")
    ] = None,
    percent: Annotated[
        float | None, typer.Option(help="Of each order's total, or of the goods' price.")
    ] = None,
    per_order: Annotated[float | None, _amount("For each order.")] = None,
    per_unit: Annotated[float | None, _amount("For each unit sold.")] = None,
    per_month: Annotated[float | None, _amount("Spread over each month's days.")] = None,
    name: Annotated[str | None, typer.Option(help="Rules with different names add up.")] = None,
    channel: Annotated[str | None, typer.Option(help="Only for this channel.")] = None,
    payment_method: Annotated[str | None, typer.Option(help="Only for orders paid this way.")] = None,
    from_: Annotated[
        str | None, typer.Option("--from", help="First day, YYYY-MM-DD. Default: always.")
    ] = None,
    to: Annotated[str | None, typer.Option(help="The day after the last one.")] = None,
    remove: Annotated[list[int] | None, typer.Option(metavar="NUMBER", help="Remove this rule.")] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Set a rule for a cost that no file gives. Without one, list the rules."""
    rule = given(
        {"percent": percent, "per_order": per_order, "per_unit": per_unit, "per_month": per_month}
        | {"channel": channel, "payment_method": payment_method, "from": from_, "to": to}
    )
    if (rule or name) and not category:
        raise typer.BadParameter("Say what the cost is for, such as fees, shipping, goods, ads or rent.")
    opened = tango_core.open_shop(shop, actor=COMMAND_LINE)
    if category or remove:
        rules = [rule | rule_about(category, name)] if category else None
        reply = answer(opened.set_costs, RulesQuery, rules=rules, remove=remove or None)
    else:
        reply = opened.cost_rules()
    if as_json:
        print_json(reply)
        return
    if reply.change_id:
        say_answer(f"{reply.summary}. `tango undo {reply.change_id}` takes this back.")
    elif reply.rules:
        say_answer(
            f"{counted(len(reply.rules), 'rule estimates', 'rules estimate')} the costs that no file gives."
        )
    if reply.rules:
        print_table(RULE_COLUMNS, reply.rules, reply.currency)
    else:
        say(_EXAMPLES)
    print_notes(reply.notes)
