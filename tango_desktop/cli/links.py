"""`tango link`, `tango sync` and `tango unlink`."""

import json
import sys
import time
from datetime import datetime
from typing import Annotated

import typer

import tango_core
from tango_core import AccessRefused, BadRequest, Platform, TangoError
from tango_core.changes.models import SyncSummary
from tango_desktop.cli.options import COMMAND_LINE, AsJson, ShopName
from tango_desktop.cli.progress import sync_bar
from tango_desktop.cli.verification import print_verification
from tango_desktop.display.terminal import print_json, print_notes, say, say_answer, say_verbatim, warn

_WATCH_SECONDS = 20
_PLATFORM = typer.Argument(metavar="[PLATFORM]", help="Only this one, if the shop has several.")


def link(
    platform: Annotated[str, typer.Argument(metavar="PLATFORM", help="shopify, woocommerce or stripe.")],
    url: Annotated[str, typer.Option(metavar="ADDRESS", help="The shop's address.")] = "",
    shop: Annotated[
        str | None, typer.Option(metavar="NAME", help="The shop to sync into. A new name makes one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Keep a shop current from its platform, with read-only credentials."""
    from tango_core.shops.credentials import from_environment, variables_of
    from tango_core.shops.links import address_for
    from tango_core.sources.platforms import platform_named

    chosen, secrets = platform_named(platform), None
    if from_environment(chosen) is None:
        warn(
            f"Tango only reads from {chosen.title}. To get credentials:\n{chosen.instructions.rstrip()}\n",
            "   ",
        )
        if not sys.stdin.isatty():
            raise AccessRefused(
                f"Run this in a terminal to be asked for them, or set {variables_of(chosen)}."
            )
        try:
            url = address_for(chosen, url, shop)
        except BadRequest:
            if url:
                raise
            url = chosen.address(typer.prompt(f"Address, such as {chosen.example_url}", err=True))
        secrets = _asked_for(chosen)
    linked = tango_core.link_shop(chosen.name, url, shop=shop, secrets=secrets, actor=COMMAND_LINE)
    if not as_json:
        say(f"Linked '{linked.shop}' to {linked.title} ({linked.account}).")
    try:
        summary = _sync_one(chosen.name, linked.shop)
    except TangoError as error:
        raise type(error)(
            f"{error} The link is saved, and `tango sync --shop '{linked.shop}'` resumes."
        ) from None
    summary.notes = list(dict.fromkeys(linked.notes + summary.notes))
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary)
        say("\nThe tray keeps it current. Without the tray, run `tango sync --watch`.")


def sync(
    platform: Annotated[str | None, _PLATFORM] = None,
    full: Annotated[bool, typer.Option("--full", help="Read everything again.")] = False,
    verify: Annotated[
        bool,
        typer.Option("--verify", help="Read everything again, and show the months and orders that differ."),
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep syncing every linked shop, on a schedule.")
    ] = False,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Catch up with the shop's platform. An interrupted sync resumes."""
    from tango_core.shops.links import links_of

    if watch:
        if full or verify or platform:
            raise typer.BadParameter("--watch takes no --full, --verify or platform.")
        _watch(shop, as_json)
    target, summaries, faults = tango_core.open_shop(shop), [], []
    for each in links_of(target, platform):
        try:
            summaries.append(_sync_one(each.platform, target.name, full, verify))
        except TangoError as error:
            faults.append(str(error))
    if as_json and summaries:
        say_verbatim(
            json.dumps(
                {"shop": target.name, "syncs": [each.model_dump(mode="json") for each in summaries]}, indent=2
            )
        )
    for summary in [] if as_json else summaries:
        _print_summary(summary)
    if faults:
        raise TangoError("\n".join(dict.fromkeys(faults)))


def unlink(platform: Annotated[str | None, _PLATFORM] = None, shop: ShopName = None) -> None:
    """Stop syncing and forget the credentials. The data stays."""
    gone = tango_core.unlink_shop(platform, shop=shop, actor=COMMAND_LINE)
    say(
        f"Unlinked '{gone.shop}' from {gone.title}. Its data stays. You can now revoke the credentials there."
    )
    print_notes(gone.notes)


def _asked_for(platform: Platform) -> dict[str, str]:
    """A blank first answer moves on to the next kind of credential."""
    secrets: dict[str, str] = {}
    for kind, following in zip(platform.credentials, [*platform.credentials[1:], {}], strict=True):
        hint = f" (blank to give the {' and '.join(following.values()).lower()})" * bool(following)
        for name, label in kind.items():
            secrets[name] = typer.prompt(label + hint, "", hide_input=True, show_default=False, err=True)
            if not secrets[name]:
                break
            hint = ""
        else:
            break
    return secrets


def _sync_one(platform: str, shop: str, full: bool = False, verify: bool = False) -> SyncSummary:
    with sync_bar() as progress:
        [summary] = tango_core.sync_shop(
            platform, shop=shop, full=full, verify=verify, actor=COMMAND_LINE, progress=progress
        )
    return summary


def _watch(shop: str | None, as_json: bool) -> None:
    from tango_core.shops.links import all_links, links_of
    from tango_core.shops.schedule import sync_due

    if shop:
        shop = (target := tango_core.open_shop(shop)).name
        links_of(target)
    elif not any(all_links()):
        raise BadRequest("No shop is linked to a platform. `tango link` links one.")
    warn("Syncing on a schedule. Ctrl-C stops it.")
    while True:
        for name, linked, result in sync_due(COMMAND_LINE, shop):
            about = f"{datetime.now():%Y-%m-%d %H:%M} {name}, {linked.title}:"
            if isinstance(result, TangoError):
                warn(f"{about} {result}")
            else:
                line = (
                    result.model_dump_json(ensure_ascii=True) if as_json else f"{about} {result.in_words()}"
                )
                say_verbatim(line)
                sys.stdout.flush()
        time.sleep(_WATCH_SECONDS)


def _print_summary(summary: SyncSummary) -> None:
    say_answer(f"Synced '{summary.shop}' with {summary.title}. {summary.in_words()}")
    if summary.verification:
        print_verification(summary.verification, summary.title)
    print_notes(summary.notes)
