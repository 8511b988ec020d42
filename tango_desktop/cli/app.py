"""The list of commands."""

from typing import Annotated

import typer

from tango_core import __version__
from tango_desktop.cli import (
    activity,
    ask,
    brief,
    connect,
    costs,
    doctor,
    exports,
    history,
    imports,
    links,
    orders,
    plan_settings,
    planning,
    purchases,
    report,
    serve,
    shops,
    status,
    tokens,
    tray,
    updates,
)
from tango_desktop.cli.options import ShopName
from tango_desktop.cli.streams import has_a_screen
from tango_desktop.display.terminal import say

app = typer.Typer(
    help="Exact answers about your online shop, for you and for Claude, Cursor or any MCP client. "
    "Without a command, it opens the dashboard.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    shop: ShopName = None,
) -> None:
    if version:
        print(f"tango {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        if shop:
            raise typer.BadParameter(f"Put --shop after `{context.invoked_subcommand}`.")
    elif has_a_screen():
        from tango_desktop.dashboard.app import run_dashboard

        run_dashboard(shop)
    else:
        status.status(shop)
        say("\n`tango connect` connects Claude or another client. `tango --help` lists every command.")


app.command()(brief.brief)
app.command()(status.status)
app.command("import")(imports.import_)
app.command()(links.link)
app.command()(links.sync)
app.command()(links.unlink)
app.command()(exports.export)
app.command()(report.report)
app.command()(costs.cost)
app.command()(planning.forecast)
app.command()(planning.plan)
app.add_typer(plan_settings.planning, name="planning")
app.add_typer(purchases.purchase, name="purchase")
app.command()(updates.update)
app.add_typer(orders.orders, name="orders")
app.command()(connect.connect)
app.command()(connect.disconnect)
app.command()(doctor.doctor)
app.command()(activity.activity)
app.command()(tray.tray)
app.command()(serve.serve)
app.add_typer(tokens.token, name="token")
app.command()(serve.call)
app.command()(ask.ask)
app.add_typer(shops.shop, name="shop")
app.command()(shops.demo)
app.command()(history.undo)
app.command()(history.backup)
app.command()(history.restore)
