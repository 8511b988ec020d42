"""The MCP side: a `tango serve` of our own or one on a port, and the SDK's client without `await`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types

import tango_desktop
from tango_core import TangoError, __version__
from tango_core.domain.text import clip, one_line
from tango_core.shops import locations
from tango_desktop.assistant.wire import Json
from tango_desktop.remote.transport import check_access, streams_to

# The SDK passes on little besides PATH and HOME. Naming the rest keeps every key from the child.
_PASSED_ON = (
    *("PROJECT_TANGO_PERSIST", "TZ", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "LD_LIBRARY_PATH"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONUTF8"),
    *("TANGO_DATABASE_URL", "PGPASSWORD", "PGPASSFILE", "PGSSLMODE", "PGSSLROOTCERT"),
    *("STATEFUL_MCP_CONFIG_DIR", "TANGO_WORKSPACE_STORE", "WORKSPACE_ID"),
)
_CALL_SECONDS = 300
_STOPPED = "Tango's own server did not answer, so run `tango doctor` to see why."

# What to tell the user of a failure.
Explain = Callable[[BaseException], str]


class Connection:
    def __init__(self, portal: BlockingPortal, client: Client, explain: Explain) -> None:
        self._portal, self._client, self._explain = portal, client, explain
        self.instructions = client.instructions or ""
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def call(self, tool: str, arguments: Json) -> Json | str:
        """The tool's reply, or its error as text."""
        try:
            result = self._portal.call(self._client.call_tool, tool, arguments)
        except MCPError as error:
            raise TangoError(self._explain(error)) from None
        if result.is_error:
            return " ".join(part.text for part in result.content if isinstance(part, types.TextContent))
        return dict(result.structured_content)


def connected(options: list[str]) -> AbstractContextManager[Connection]:
    """`options` are those of `tango serve`."""
    return _connected(lambda stack: _server(options, stack), lambda _error: _STOPPED)


@contextmanager
def connected_to(url: str, token: str) -> Iterator[Connection]:
    def explain(error: BaseException) -> str:
        if isinstance(error, MCPError):
            return clip(one_line(error.message), 300)
        return f"{url} stopped answering, so check the server."

    check_access(url, token)
    with _connected(lambda _stack: streams_to(url, token), explain) as connection:
        yield connection


@contextmanager
def _connected(server: Callable[[ExitStack], Any], explain: Explain) -> Iterator[Connection]:
    stack = ExitStack()
    try:
        try:
            portal = stack.enter_context(start_blocking_portal())
            client = Client(
                server(stack),
                client_info=types.Implementation(name="tango ask", version=__version__),
                read_timeout_seconds=_CALL_SECONDS,
            )
            stack.enter_context(portal.wrap_async_context_manager(client))
            connection = Connection(portal, client, explain)
        except (OSError, MCPError, ExceptionGroup) as error:
            raise TangoError(explain(error)) from None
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
