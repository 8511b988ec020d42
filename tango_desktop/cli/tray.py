"""`tango tray`."""

from pathlib import Path
from typing import Annotated

import typer

from tango_desktop.display.terminal import say


def tray(
    stop: Annotated[bool, typer.Option("--quit", help="Quit the running tray.")] = False,
    at_login: Annotated[
        bool | None,
        typer.Option("--start-at-login/--no-start-at-login", help="Choose whether it starts at login."),
    ] = None,
    mornings: Annotated[
        bool | None,
        typer.Option(
            "--morning-briefing/--no-morning-briefing", help="Choose whether it briefs you each morning."
        ),
    ] = None,
    watch: Annotated[
        Path | None,
        typer.Option("--watch", metavar="FOLDER", help="Have the tray import exports that arrive here."),
    ] = None,
    shop: Annotated[
        str | None, typer.Option("--shop", metavar="NAME", help="The shop that `--watch` imports into.")
    ] = None,
    no_watch: Annotated[bool, typer.Option("--no-watch", help="Stop watching the folder.")] = False,
) -> None:
    """Show Tango's icon and menu in the system tray."""
    if watch and no_watch:
        raise typer.BadParameter("Give either --watch or --no-watch.")
    if shop is not None and not watch:
        raise typer.BadParameter("--shop goes with --watch FOLDER.")
    if watch:
        from tango_desktop.tray.watched.choice import start_watching

        started = start_watching(watch, shop)
        say(f"{started.heading}. {started.text}")
    if no_watch:
        from tango_desktop.tray.watched.choice import stop_watching

        stop_watching()
        say("No folder is watched.")
    if at_login is not None:
        from tango_desktop.tray.login import set_start_at_login

        set_start_at_login(at_login)
        say(f"The tray will {'' if at_login else 'not '}start at login.")
    if mornings is not None:
        from tango_desktop.tray.morning import set_morning_briefing

        set_morning_briefing(mornings)
        say(f"The tray will {'' if mornings else 'not '}brief you each morning.")
    if stop:
        from tango_desktop.tray.instance import ask_to_quit

        say("The tray has quit." if ask_to_quit() else "The tray is not running.")
    if at_login is None and mornings is None and not (stop or watch or no_watch):
        from tango_desktop.tray.app import run_tray

        run_tray()
