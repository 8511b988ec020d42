"""`tango serve` and `tango call`."""

import gc
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from tango_core import BadRequest
from tango_core.domain.text import clip
from tango_core.shops import locations, registry
from tango_desktop.cli.options import COMMAND_LINE, ConfigDir, ReadOnly, ServerUrl, ShopName, Toolsets
from tango_desktop.cli.remote import chosen_server
from tango_desktop.display.terminal import print_json
from tango_desktop.server.toolbox import Toolbox
from tango_desktop.server.toolsets import choose_toolsets, toolsets_to_serve


def _http_option(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about, rich_help_panel="With --http", show_default=False)


def serve(
    shop: ShopName = None,
    toolsets: Toolsets = None,
    read_only: ReadOnly = False,
    config_dir: ConfigDir = None,
    http: Annotated[
        bool | None,
        typer.Option(
            "--http/--stdio", help="Listen on a port, as MCP_TRANSPORT=http does.", show_default=False
        ),
    ] = None,
    url: ServerUrl = None,
    host: Annotated[str | None, _http_option("ADDRESS", "Where to listen (TANGO_HOST, 127.0.0.1).")] = None,
    port: Annotated[str | None, _http_option("N", "The port, or 0 for a free one (PORT, 8000).")] = None,
    allow_host: Annotated[
        list[str] | None, _http_option("NAME", "A name that clients call it by (TANGO_ALLOWED_HOSTS).")
    ] = None,
    rate_limit: Annotated[
        str | None, _http_option("N", "Requests a minute for a token (TANGO_RATE_LIMIT, 60000).")
    ] = None,
    failure_limit: Annotated[
        str | None, _http_option("N", "Bad tokens a minute from an address (TANGO_FAILURE_LIMIT, 600).")
    ] = None,
) -> None:
    """Serve MCP over stdin and stdout, as clients do after `tango connect`, or to a team over HTTP."""
    if http is None:
        http = url is None and _environment_wants_http()
    if http and url is not None:
        raise BadRequest("`--http` starts a server and `--url` uses one, so give only one of them.")
    if not http and any((host, port, allow_host, rate_limit, failure_limit)):
        raise BadRequest("Those options are for a server on a port, so add `--http`.")
    if url is not None:
        _bridge(chosen_server(url, shop, toolsets, read_only, config_dir))
        return
    with _loading():
        toolbox = Toolbox(
            toolsets_to_serve(toolsets),
            shop and registry.resolve(shop),
            read_only,
            locations.config_dir(config_dir),
        )
        from tango_desktop.server.protocol import serve_stdio
    if not http:
        serve_stdio(toolbox)
        return
    from tango_desktop.http.listener import serve_http
    from tango_desktop.http.settings import choose_settings

    serve_http(toolbox, choose_settings(host, port, allow_host or (), rate_limit, failure_limit))


def _environment_wants_http() -> bool:
    transport = os.environ.get("MCP_TRANSPORT", "").strip().lower() or "stdio"
    if transport not in ("stdio", "http", "streamable-http", "sse"):
        raise BadRequest(f"MCP_TRANSPORT must be http or stdio, not '{clip(transport, 40)}'.")
    return transport != "stdio"


def _bridge(url: str) -> None:
    from tango_desktop.remote.saved_tokens import token_for

    token = token_for(url)
    with _loading():
        from tango_desktop.remote.bridge import bridge
    bridge(url, token)


@contextmanager
def _loading() -> Iterator[None]:
    """The SDK's models last as long as the process, so searching them for garbage only costs time."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def call(
    tool: Annotated[str, typer.Argument(help="A tool's name, such as get_low_stock_alerts.")],
    arguments: Annotated[str, typer.Argument(help="Its arguments, as a JSON object.")] = "{}",
    shop: ShopName = None,
    read_only: ReadOnly = False,
    config_dir: ConfigDir = None,
    _json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Run any MCP tool and print its reply as JSON."""
    try:
        given = json.loads(arguments)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise BadRequest("""The arguments must be one JSON object in quotes, such as '{"threshold": 10}'.""")
    toolbox = Toolbox(choose_toolsets("all"), shop, read_only, locations.config_dir(config_dir))
    print_json(toolbox.call(tool, given, COMMAND_LINE))
