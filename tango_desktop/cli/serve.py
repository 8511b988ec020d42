"""`tango serve` and `tango call`."""

import gc
import json
from typing import Annotated

import typer

from tango_core import BadRequest
from tango_core.shops import registry
from tango_desktop.cli.options import COMMAND_LINE, ReadOnly, ShopName, Toolsets
from tango_desktop.cli.output import print_json
from tango_desktop.server.toolbox import Toolbox
from tango_desktop.server.toolsets import choose_toolsets


def serve(shop: ShopName = None, toolsets: Toolsets = None, read_only: ReadOnly = False) -> None:
    """Serve MCP over stdin and stdout. A client runs this for you after `tango connect`."""
    # The SDK's models last as long as the process, so searching them for garbage only delays the handshake.
    gc.disable()
    from tango_desktop.server.protocol import serve_stdio

    gc.freeze()
    gc.enable()
    serve_stdio(Toolbox(choose_toolsets(toolsets), shop and registry.resolve(shop), read_only))


def call(
    tool: Annotated[str, typer.Argument(help="A tool's name, such as get_low_stock_alerts.")],
    arguments: Annotated[str, typer.Argument(help="Its arguments, as a JSON object.")] = "{}",
    shop: ShopName = None,
    read_only: ReadOnly = False,
    _json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Run any MCP tool and print its reply as JSON."""
    try:
        given = json.loads(arguments)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise BadRequest("""The arguments must be one JSON object in quotes, such as '{"threshold": 10}'.""")
    print_json(Toolbox(choose_toolsets("all"), shop, read_only).call(tool, given, COMMAND_LINE))
