"""The MCP side: a `tango serve` of our own, and the SDK's client without `await`."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types

import tango_desktop
from tango_core import TangoError, __version__
from tango_core.shops import locations
from tango_desktop.assistant.wire import Json

# The SDK passes on little besides PATH and HOME. Naming the rest keeps every key from the child.
_PASSED_ON = (
    *("PROJECT_TANGO_PERSIST", "TZ", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "LD_LIBRARY_PATH"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONUTF8"),
)
_CALL_SECONDS = 300
_STOPPED = "Tango's own server did not answer, so run `tango doctor` to see why."


class Connection:
    def __init__(self, portal: BlockingPortal, client: Client) -> None:
        self._portal, self._client = portal, client
        self.instructions = client.instructions or ""
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def call(self, tool: str, arguments: Json) -> Json | str:
        """The tool's reply, or its error as text."""
        try:
            result = self._portal.call(self._client.call_tool, tool, arguments)
        except MCPError:
            raise TangoError(_STOPPED) from None
        if result.is_error:
            return " ".join(part.text for part in result.content if isinstance(part, types.TextContent))
        return dict(result.structured_content)


@contextmanager
def connected(options: list[str]) -> Iterator[Connection]:
    """`options` are those of `tango serve`."""
    stack = ExitStack()
    try:
        try:
            portal = stack.enter_context(start_blocking_portal())
            client = Client(
                _server(options, stack),
                client_info=types.Implementation(name="tango ask", version=__version__),
                read_timeout_seconds=_CALL_SECONDS,
            )
            connection = Connection(portal, stack.enter_context(portal.wrap_async_context_manager(client)))
        except (OSError, MCPError, ExceptionGroup):
            raise TangoError(_STOPPED) from None
        yield connection
    finally:
        # Not `with`: an error passed through the SDK's task groups would come out as an exception group.
        stack.close()


def child(options: list[str]) -> StdioServerParameters:
    """This very Tango. Unlike a client's entry, it may be in a temporary place."""
    env = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    env["TANGO_DATA_DIR"] = str(locations.data_dir())
    if getattr(sys, "frozen", False):
        return StdioServerParameters(command=sys.executable, args=["serve", *options], env=env)
    root = Path(tango_desktop.__file__).parent.parent
    if (root / "pyproject.toml").is_file():
        # A checkout need not be installed, and -P keeps the working folder off sys.path.
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), env.get("PYTHONPATH")]))
    arguments = ["-P", "-m", "tango_desktop", "serve", *options]
    return StdioServerParameters(command=sys.executable, args=arguments, env=env)


def _server(options: list[str], stack: ExitStack) -> Any:
    # The child's log is tracebacks. What a user can act on comes as a tool's error.
    return stdio_client(child(options), errlog=stack.enter_context(Path(os.devnull).open("w")))
