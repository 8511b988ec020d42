"""`tango tray`."""

from typing import Annotated

import typer

from tango_desktop.cli.output import say


def tray(
    stop: Annotated[bool, typer.Option("--quit", help="Quit the running tray.")] = False,
    at_login: Annotated[
        bool | None,
        typer.Option("--start-at-login/--no-start-at-login", help="Choose whether it starts at login."),
    ] = None,
) -> None:
    """Show Tango's icon and menu in the system tray."""
    if at_login is not None:
        from tango_desktop.tray.login import set_start_at_login

        set_start_at_login(at_login)
        say(f"The tray will {'' if at_login else 'not '}start at login.")
    if stop:
        from tango_desktop.tray.instance import ask_to_quit

        say("The tray has quit." if ask_to_quit() else "The tray is not running.")
    if at_login is None and not stop:
        from tango_desktop.tray.app import run_tray

        run_tray()
