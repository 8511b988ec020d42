"""`tango forecast` and `tango plan`."""

from typing import Annotated

import typer

import tango_core
from tango_core.planning.models.forecast import BacktestQuery, ForecastQuery
from tango_core.planning.models.plan import PlanList, PlanQuery
from tango_desktop.cli.backtest_output import print_backtest
from tango_desktop.cli.forecast_output import print_forecast
from tango_desktop.cli.options import (
    AsJson,
    Budget,
    Category,
    CoverDays,
    Everything,
    HtmlFile,
    Limit,
    ServiceLevel,
    ShopName,
    Style,
    check_html_is_alone,
)
from tango_desktop.cli.plan_output import print_plan
from tango_desktop.cli.progress import spinner
from tango_desktop.cli.queries import answer, query_and_answer
from tango_desktop.cli.shortlists import Shortlist
from tango_desktop.display.terminal import print_json
from tango_desktop.views.saving import save_view


def forecast(
    product: Annotated[
        str | None, typer.Option("--sku", "--product", help="One product, with how its forecast was reached.")
    ] = None,
    style: Style = None,
    days: Annotated[int | None, typer.Option(help="Days ahead (30, or 21 in a backtest).")] = None,
    service_level: ServiceLevel = None,
    category: Category = None,
    limit: Limit = None,
    everything: Everything = False,
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Test the forecast on this shop's past instead.")
    ] = False,
    origins: Annotated[
        int | None, typer.Option(help="The past days that a backtest starts from (12).")
    ] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
    html: HtmlFile = None,
) -> None:
    """Forecast each product's demand, and the level that it stays under."""
    if backtest and (product or style or category or limit):
        raise typer.BadParameter(
            "--backtest covers all goods. Leave out --sku, --style, --category and --limit."
        )
    if origins is not None and not backtest:
        raise typer.BadParameter("--origins needs --backtest.")
    if html and backtest:
        raise typer.BadParameter("--backtest has no chart for --html.")
    check_html_is_alone(html, as_json)
    opened, shared = tango_core.open_shop(shop), {"days": days, "service_level": service_level}
    if backtest:
        with spinner("Replaying the shop's history"):
            scores = answer(opened.backtest, BacktestQuery, origins=origins, **shared)
        (print_json if as_json else print_backtest)(scores)
        return
    query, reply = query_and_answer(
        opened.forecast_demand,
        ForecastQuery,
        sku=product,
        style=style,
        category=category,
        limit=limit,
        **shared,
    )
    if html:
        save_view(html, "forecast_demand", query, reply)
    elif as_json:
        print_json(reply)
    else:
        print_forecast(reply, Shortlist(everything, limit))


def plan(
    budget: Budget = None,
    supplier: Annotated[str | None, typer.Option(metavar="NAME", help="Only this supplier.")] = None,
    category: Category = None,
    cover_days: CoverDays = None,
    service_level: ServiceLevel = None,
    show: Annotated[
        PlanList | None, typer.Option(help="Another list than the styles: `lines` has a row for each size.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Most rows to show.")] = None,
    everything: Everything = False,
    shop: ShopName = None,
    as_json: AsJson = False,
    html: HtmlFile = None,
) -> None:
    """Show what to buy, by supplier."""
    check_html_is_alone(html, as_json)
    query, reply = query_and_answer(
        tango_core.open_shop(shop).plan_purchases,
        PlanQuery,
        budget=budget,
        supplier=supplier,
        category=category,
        cover_days=cover_days,
        service_level=service_level,
        show=show or ("lines" if as_json or html else "styles"),
        # A person gets the most urgent of all rows.
        limit=limit if as_json or html else None,
    )
    if html:
        save_view(html, "plan_purchases", query, reply)
    elif as_json:
        print_json(reply)
    else:
        print_plan(reply, show or "styles", Shortlist(everything, limit))
