"""What the commands that take `--url` share."""

import sys

import typer

from tango_core import BadRequest


def chosen_server(url: str, *local_options: object) -> str:
    from tango_desktop.remote.address import server_url

    if any(local_options):
        raise BadRequest(
            "With `--url`, the server and the token decide the shop, the toolsets and what is read-only, "
            "so leave those options out."
        )
    return server_url(url)


def token_to_use(url: str, replacing: bool = False) -> str:
    """From the environment, else the saved one, else a hidden prompt. `replacing` always asks."""
    from tango_desktop.remote import saved_tokens

    if not saved_tokens.token_from_environment() and sys.stdin.isatty() and sys.stderr.isatty():
        saved = saved_tokens.saved_token(url)
        if replacing or not saved:
            label = f"Token for {url}" + " (blank keeps the saved one)" * bool(saved)
            typed = typer.prompt(label, "", hide_input=True, show_default=False, err=True)
            return saved_tokens.checked_token(typed) or saved_tokens.token_for(url)
    return saved_tokens.token_for(url, signing_in=replacing)


def sign_in(url: str) -> str:
    """Tries the token first, so that a mistyped one never replaces one that works. Says where it is kept."""
    from tango_desktop.remote.saved_tokens import save_token
    from tango_desktop.remote.transport import check_access

    token = token_to_use(url, replacing=True)
    check_access(url, token)
    if file := save_token(url, token):
        return f"This computer has no keyring, so the token is in {file}, which only you can read."
    return "The token is in the system keyring."
