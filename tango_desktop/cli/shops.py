"""`tango shop` and `tango demo`."""

import shlex
import sys
from datetime import datetime
from typing import Annotated, Any, Literal

import typer

import tango_core
from tango_core.domain.addresses import is_address
from tango_core.domain.records import ProductKind
from tango_core.domain.text import counted
from tango_core.shops import registry, servers
from tango_core.shops.settings import DEMO, change_settings, read_settings
from tango_desktop.cli.options import COMMAND_LINE, AsJson, Everything, ShopName
from tango_desktop.cli.progress import progress_bar, spinner
from tango_desktop.cli.shortlists import Shortlist, say_what_is_cut
from tango_desktop.cli.status import status
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_done, print_json, print_table, say, say_answer, say_verbatim

_PAIRS_SHOWN = 10

shop = typer.Typer(help="List, switch, add, copy, rename and remove shops, and correct what one holds.")


@shop.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_(as_json)


@shop.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the shops. A star marks the active one."""
    from tango_core.shops.shop_list import list_shops

    listed = list_shops()
    if as_json:
        print_json(listed)
        return
    columns: list[Column[Any]] = [
        Column("  Shop", lambda each: f"{'*' if each.active else ' '} {each.name}"),
        Column("Kind", lambda each: f"{each.kind or ''}, on PostgreSQL" if each.on_server else each.kind),
        Column("Orders", "orders", "count"),
        Column("Products", "products", "count"),
        Column("Data as of", lambda each: each.problem or (each.as_of or "")[:10]),
    ]
    active = "".join(f", and '{each.name}' is the active one" for each in listed.shops if each.active)
    say_answer(f"You have {counted(len(listed.shops), 'shop')}{active}.")
    print_table(columns, listed.shops)


@shop.command("switch", hidden=True)
@shop.command()
def use(name: str) -> None:
    """Switch to a shop. Running servers follow on their next call."""
    say(f"'{registry.use_shop(name)}' is now the active shop.")


@shop.command()
def add(
    name: Annotated[str, typer.Argument(help="What to call it here.")],
    url: Annotated[
        str | None, typer.Argument(help="postgresql://user@host/database. Leave it out to be asked for it.")
    ] = None,
) -> None:
    """Add a shop that lives on PostgreSQL. An empty database becomes an empty shop."""
    from tango_core.shops.shop_list import add_shop

    if url is None and not is_address(name):
        url = (
            typer.prompt("Address", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
        )
    added = add_shop(None, name) if url is None else add_shop(name, url)
    say(f"Added '{added}'. `tango shop use` switches to it.")
    _say_where_the_password_is(added)


def _say_where_the_password_is(name: str) -> None:
    if file := servers.password_file(name):
        say(f"This computer has no keyring, so the password is in {file}, which only you can read.")


@shop.command()
def copy(
    name: Annotated[
        str | None,
        typer.Argument(help="The shop to copy or, if there is none so called, the active shop's copy."),
    ] = None,
    new_name: Annotated[str | None, typer.Argument(help="The copy's name, or a PostgreSQL address.")] = None,
    sandbox: Annotated[bool, typer.Option("--sandbox", help="Let the copy keep simulated orders.")] = False,
    source: ShopName = None,
) -> None:
    """Copy a shop, also to or from PostgreSQL."""
    from tango_core.shops.shop_list import copy_shop

    if name and new_name is None and (source or not registry.find(name)):
        name, new_name = None, name
    original = name if name and is_address(name) else registry.resolve(name or source)
    with spinner("Copying"):
        copied = tango_core.open_shop(copy_shop(original, new_name, sandbox, COMMAND_LINE))
    called = "the database" if is_address(original) else f"'{original}'"
    say(f"Copied {called} to '{copied.name}'. `tango shop use` switches to it.")
    _say_where_the_password_is(copied.name)
    if copied.on_server or is_address(original) or servers.address_of(original):
        held = copied.status()
        counts = f"{counted(held.orders, 'order')}, {counted(held.order_lines, 'line')}"
        say(f"Every table's count and the totals match: {counts}, {counted(held.products, 'product')}.")


@shop.command()
def rename(name: str, new_name: str) -> None:
    """Rename a shop."""
    from tango_core.shops.shop_list import rename_shop

    say(
        f"Renamed to '{rename_shop(name, new_name)}'. Connect again any client that was tied to the old name."
    )


@shop.command()
def remove(name: str, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Remove a shop and its credentials, keeping a last backup. One on PostgreSQL is only forgotten."""
    from tango_core.shops.removal import remove_shop

    name = registry.resolve(name)
    was_active = read_settings().active_shop == name
    if not yes and sys.stdin.isatty() and sys.stdout.isatty():
        typer.confirm(f"Remove '{name}'?", abort=True)
    removed = remove_shop(name)
    say(f"Removed '{name}'." + (f" Its last backup is {removed.backup}" if removed.backup else ""))
    if others := [*removed.kept_elsewhere, *(path for path in removed.kept_files if path != removed.backup)]:
        say("\n  ".join(["Also kept:" if removed.backup else "Kept:", *map(str, others)]))
    if was_active:
        say("The demo is now the active shop.")


@shop.command()
def set_kind(
    product: Annotated[str, typer.Argument(help="A SKU, product id or name.")],
    kind: ProductKind,
    name: ShopName = None,
) -> None:
    """Correct whether a product is goods, postage, a fee or a tip."""
    say(tango_core.open_shop(name, actor=COMMAND_LINE).set_kind(product, kind).summary)


@shop.command()
def merge(
    kept: Annotated[str | None, typer.Argument(help="The SKU, id or name of the one that stays.")] = None,
    other: Annotated[str | None, typer.Argument(help="The one that becomes part of it.")] = None,
    everything: Everything = False,
    name: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Make one product of two whose SKUs differ. Without any, list likely pairs."""
    opened = tango_core.open_shop(name, actor=COMMAND_LINE)
    if kept and other:
        done = opened.merge_products(kept, other)
        print_done(done, as_json, f"{done.summary}. `tango undo {done.change_id}` parts them again.")
    elif kept:
        raise typer.BadParameter("Name two products, or none.")
    elif (found := opened.likely_pairs()).pairs and not as_json:
        say_answer(f"{counted(len(found.pairs), 'pair')} of products may each be one product.")
        say()
        for pair in (shown := Shortlist(everything).first(found.pairs, _PAIRS_SHOWN)):
            say_verbatim(f"tango shop merge {shlex.join(pair.products)}")
            for line in (*pair.names, f"({pair.reason})"):
                say(f"  {line}", "  ")
        say_what_is_cut(shown, found.pairs)
        say("\nNothing was merged. Run the command of each pair that is one product.")
    else:
        print_done(found, as_json, "No two products look like one.")


@shop.command()
def rate(
    currency: Annotated[str, typer.Argument(help="Such as PKR.")],
    rate: Annotated[float, typer.Argument(help="What one of it is worth in the shop's currency.")],
    since: Annotated[
        datetime | None,
        typer.Option("--from", formats=["%Y-%m-%d"], help="Only for orders from this day on."),
    ] = None,
    name: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Give a rate for orders that have none from their source or the European Central Bank."""
    done = tango_core.open_shop(name, actor=COMMAND_LINE).give_rate(currency, rate, since and since.date())
    print_done(done, as_json, f"{done.summary}.")


@shop.command()
def emails(choice: Annotated[Literal["on", "off"] | None, typer.Argument()] = None) -> None:
    """Choose whether replies show customers' email addresses. They do not at first."""
    if choice:
        change_settings(show_emails=choice == "on")
    say(f"Replies {'show' if read_settings().show_emails else 'do not show'} customers' email addresses.")


def demo(
    orders: Annotated[int | None, typer.Option(help="Make a demo shop with this many orders.")] = None,
    products: Annotated[int | None, typer.Option(help="Make one with this many products.")] = None,
    customers: Annotated[int | None, typer.Option(help="Make one with this many customers.")] = None,
    days: Annotated[int | None, typer.Option(help="Make one with this many days of history.")] = None,
    name: Annotated[str | None, typer.Option("--shop", metavar="NAME", help="The new shop's name.")] = None,
    as_json: AsJson = False,
) -> None:
    """Switch to the demo shop, or make a demo shop of another size."""
    from tango_core.shops.shop_list import invent_shop

    asked = {"orders": orders, "products": products, "customers": customers, "days": days}
    size = {what: number for what, number in asked.items() if number is not None}
    if size or name or servers.shop_of_the_environment():
        with progress_bar() as progress:
            name = invent_shop(size, name, progress)
    else:
        registry.use_shop(tango_core.open_shop(DEMO).name)
    status(name, as_json)
