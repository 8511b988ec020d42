"""`tango report`: the `reports` toolset's answers, whole, as a table, CSV or JSON."""

from functools import partial
from typing import Annotated, Any, Literal

import typer

import tango_core
from tango_desktop.cli.asking import answer, flag, given
from tango_desktop.cli.options import AsJson, ShopName
from tango_desktop.display.terminal import print_json
from tango_desktop.server.toolsets import tools_in

_TOOLS = {
    "sales": "sales_report",
    "change": "explain_sales_change",
    "inventory": "inventory_report",
    "customers": "customer_report",
    "status": "get_shop_status",
}
_NOT_ARGUMENTS = ("kind", "shop", "format_", "as_csv", "as_json")


def _option(panel: str, description: str, *names: str) -> Any:
    return typer.Option(*names, help=description, rich_help_panel=panel, show_default=False)


def report(
    context: typer.Context,
    kind: Annotated[
        Literal["sales", "change", "inventory", "customers", "status"], typer.Argument()
    ] = "sales",
    from_: Annotated[str | None, _option("Period", "First day, YYYY-MM-DD.", "--from")] = None,
    to: Annotated[str | None, _option("Period", "The day after the last one.")] = None,
    period: Annotated[
        str | None, _option("Period", "Such as last_month, year_to_date, last_30_days.")
    ] = None,
    compare: Annotated[str | None, _option("Period", "previous_period or previous_year.")] = None,
    compare_from: Annotated[str | None, _option("Period", "change: another period's first day.")] = None,
    compare_to: Annotated[str | None, _option("Period", "change: the day after its last.")] = None,
    days: Annotated[int | None, _option("Period", "inventory: days of sales to judge by (90).")] = None,
    group_by: Annotated[
        str | None,
        _option(
            "Rows",
            "day, week, month, year, product, product_family, category, vendor, country, channel, "
            "discount_code or customer.",
        ),
    ] = None,
    sort_by: Annotated[str | None, _option("Rows", "Such as net_sales, units, orders, margin.")] = None,
    order: Annotated[str | None, _option("Rows", "asc or desc.")] = None,
    limit: Annotated[int | None, _option("Rows", "Most rows to show.")] = None,
    show: Annotated[str | None, _option("Rows", "inventory: dead, A, B or C.")] = None,
    section: Annotated[
        str | None, _option("Rows", "customers: overview, cohorts, lapsed, bought_together.")
    ] = None,
    lapsed_days: Annotated[int | None, _option("Rows", "customers: days without an order (90).")] = None,
    product: Annotated[str | None, _option("Filters", "A SKU, product id or name.")] = None,
    product_family: Annotated[str | None, _option("Filters", "A title: all its variants.")] = None,
    category: Annotated[str | None, _option("Filters", "A category.")] = None,
    vendor: Annotated[str | None, _option("Filters", "A vendor.")] = None,
    country: Annotated[str | None, _option("Filters", "A country's name or code.")] = None,
    channel: Annotated[str | None, _option("Filters", "A sales channel.")] = None,
    discount_code: Annotated[str | None, _option("Filters", "A discount code.")] = None,
    customer: Annotated[str | None, _option("Filters", "A customer's id, email or name.")] = None,
    bought_with: Annotated[str | None, _option("Filters", "customers: pairs with this product.")] = None,
    shop: ShopName = None,
    format_: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV. Notes go to stderr.")] = False,
    as_json: AsJson = False,
) -> None:
    """Report on sales, why they changed, inventory or customers."""
    from tango_desktop.cli.report_output import print_csv, print_report

    tool = next(tool for tool in tools_in(["reports"]) if tool.name == _TOOLS[kind])
    options = {
        name.rstrip("_"): value for name, value in context.params.items() if name not in _NOT_ARGUMENTS
    }
    known = {field.alias or name for name, field in tool.arguments.model_fields.items()}
    if misplaced := sorted(given(options).keys() - known):
        raise typer.BadParameter(f"The {kind} report does not take {flag(misplaced[0])}.")
    reply = answer(partial(tool.answer, tango_core.open_shop(shop)), tool.arguments, **options)
    if as_json or format_ == "json":
        print_json(reply)
    elif as_csv or format_ == "csv":
        print_csv(reply)
    else:
        print_report(reply)
