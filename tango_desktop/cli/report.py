"""`tango report`: the `reports` toolset's answers, whole, as a table, CSV or JSON."""

import inspect
from functools import partial
from typing import Annotated, Any, Literal

import typer

import tango_core
from tango_core.domain.fields import DIMENSIONS, PROFIT_MEASURES, PUBLIC_MEASURES
from tango_core.sales.models.report import SalesFilters
from tango_desktop.cli.options import AsJson, HtmlFile, ShopName, check_html_is_alone
from tango_desktop.cli.queries import given, query_and_answer
from tango_desktop.cli.shortlists import Shortlist
from tango_desktop.display.conditions import EXAMPLES, conditions
from tango_desktop.display.readers import flag
from tango_desktop.display.terminal import print_json
from tango_desktop.server.toolsets import tools_in
from tango_desktop.views import VIEWS
from tango_desktop.views.saving import save_view

_TOOLS = {
    "sales": "sales_report",
    "profit": "profit_report",
    "change": "explain_sales_change",
    "inventory": "inventory_report",
    "customers": "customer_report",
    "status": "get_shop_status",
}
_WHERE = f'Such as {EXAMPLES}. Put a value with a comma in "double quotes". Repeatable.'
_MEASURES = f"The columns: {', '.join(PUBLIC_MEASURES)}. profit: {', '.join(PROFIT_MEASURES)}."
_NOT_ARGUMENTS = ("kind", "shop", "format_", "as_csv", "as_json", "html", "everything")


def _option(panel: str, description: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, rich_help_panel=panel, show_default=False)


def report(
    context: typer.Context,
    kind: Annotated[
        Literal["sales", "profit", "change", "inventory", "customers", "status"],
        typer.Argument(metavar="[KIND]", help="sales, profit, change, inventory, customers or status."),
    ] = "sales",
    from_: Annotated[str | None, _option("Period", "First day, YYYY-MM-DD.", "--from")] = None,
    to: Annotated[str | None, _option("Period", "The day after the last one.")] = None,
    period: Annotated[
        str | None, _option("Period", "Such as last_month, year_to_date, last_30_days.")
    ] = None,
    compare: Annotated[str | None, _option("Period", "previous_period or previous_year.")] = None,
    compare_from: Annotated[str | None, _option("Period", "change: another period's first day.")] = None,
    compare_to: Annotated[str | None, _option("Period", "change: the day after its last.")] = None,
    measure: Annotated[
        str | None, _option("Period", "change: net_sales, gross_profit, contribution or net_profit.")
    ] = None,
    days: Annotated[int | None, _option("Period", "inventory: days of sales to judge by (90).")] = None,
    group_by: Annotated[str | None, _option("Rows", f"One of {', '.join(DIMENSIONS)}.")] = None,
    then_by: Annotated[str | None, _option("Rows", "A second grouping, drawn as a pivot.")] = None,
    measures: Annotated[list[str] | None, _option("Rows", _MEASURES, metavar="A,B")] = None,
    sort_by: Annotated[str | None, _option("Rows", "A measure or other column, change or date.")] = None,
    order: Annotated[str | None, _option("Rows", "asc or desc.")] = None,
    limit: Annotated[int | None, _option("Rows", "Most rows to show.")] = None,
    everything: Annotated[bool, _option("Rows", "List every row, not only the first few.", "--all")] = False,
    show: Annotated[str | None, _option("Rows", "inventory: dead, broken (size runs), A, B or C.")] = None,
    style: Annotated[str | None, _option("Rows", "inventory: one style, with all its sizes.")] = None,
    section: Annotated[
        str | None, _option("Rows", "customers: overview, cohorts, value, lapsed, bought_together.")
    ] = None,
    lapsed_days: Annotated[int | None, _option("Rows", "customers: days without an order (90).")] = None,
    where: Annotated[
        list[str] | None,
        _option("Filters", _WHERE, metavar="CONDITION"),
    ] = None,
    bought_with: Annotated[str | None, _option("Filters", "customers: pairs with this product.")] = None,
    shop: ShopName = None,
    format_: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV. Notes go to stderr.")] = False,
    as_json: AsJson = False,
    html: HtmlFile = None,
    **filters: str | None,
) -> None:
    """Report on sales, profit, why they changed, inventory or customers."""
    from tango_desktop.cli.report_output import print_csv, print_report

    tool = next(tool for tool in tools_in(["reports"]) if tool.name == _TOOLS[kind])
    options = {
        name.rstrip("_"): value for name, value in context.params.items() if name not in _NOT_ARGUMENTS
    }
    options["where"] = [each for text in where or () for each in conditions(text)] or None
    options["measures"] = [name.strip() for text in measures or () for name in text.split(",")] or None
    known = {field.alias or name for name, field in tool.arguments.model_fields.items()}
    if misplaced := sorted(given(options).keys() - known):
        raise typer.BadParameter(f"The {kind} report does not take {flag(misplaced[0])}.")
    if html and tool.name not in VIEWS:
        raise typer.BadParameter(f"The {kind} report has no chart for --html. --csv saves its figures.")
    check_html_is_alone(html, as_json or as_csv or format_ != "table")
    opened = tango_core.open_shop(shop)
    query, reply = query_and_answer(partial(tool.answer, opened), tool.arguments, **options)
    if html:
        save_view(html, tool.name, query, reply)
    elif as_json or format_ == "json":
        print_json(reply)
    elif as_csv or format_ == "csv":
        print_csv(query, reply)
    else:
        print_report(opened, query, reply, Shortlist(everything, limit))


def _filter(name: str) -> inspect.Parameter:
    meaning = f"Only this {DIMENSIONS[name].title.lower()}. {DIMENSIONS[name].meaning}"
    option = Annotated[str | None, _option("Filters", meaning)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)


# Typer reads the options from the signature. Each filter that is an argument of its own gets one.
*_FIXED, _ = inspect.signature(report).parameters.values()
vars(report)["__signature__"] = inspect.Signature([*_FIXED, *map(_filter, SalesFilters.model_fields)])
