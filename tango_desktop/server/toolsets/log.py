"""The history of what was built."""

from tango_core.workspace.models.log import History, HistoryQuery, NextPage
from tango_desktop.server.toolsets.middleware import tool, toolset

TOOLS = toolset(
    "log",
    "",
    tool(
        "log_open",
        "Open a history",
        "The steps that made a filter, object, form or event log, newest first.",
        HistoryQuery,
        History,
    ),
    tool("log_next", "Next page of a history", "The next, older steps.", NextPage, History),
)
