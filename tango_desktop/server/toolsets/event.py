"""Event logs that branch and merge."""

from tango_core.workspace.models.common import Applied, Saved
from tango_core.workspace.models.events import (
    Amending,
    Appending,
    ApplyingLog,
    Committing,
    Events,
    InspectingMerge,
    LogStepped,
    Merge,
    NewLog,
    NewMerge,
    ReadingLog,
    Resolving,
    Retracting,
    SavingLog,
)
from tango_desktop.server.toolsets.middleware import tool, toolset

TOOLS = toolset(
    "event",
    ", and the schemas. With `name`, a whole schema",
    tool(
        "event_start",
        "Start an event log",
        "Start an empty log, such as a stock count. Returns its `logId`.",
        NewLog,
        LogStepped,
        "adds",
    ),
    tool(
        "event_append",
        "Append events",
        "Add events. Returns a new `logId`. Appending to an older id makes a branch.",
        Appending,
        LogStepped,
        "adds",
    ),
    tool(
        "event_amend",
        "Amend an event",
        "Correct an event. The log's history keeps what it was.",
        Amending,
        LogStepped,
        "adds",
    ),
    tool(
        "event_retract",
        "Retract an event",
        "Take an event out. The log's history keeps it.",
        Retracting,
        LogStepped,
        "adds",
    ),
    tool("event_read", "Read an event log", "The events that stand, oldest first.", ReadingLog, Events),
    tool(
        "event_merge",
        "Start a merge",
        "Compare branches with their common ancestor and list the conflicts. No log changes until "
        "event_merge_commit.",
        NewMerge,
        Merge,
        "adds",
    ),
    tool(
        "event_merge_inspect",
        "Inspect a merge",
        "A merge's conflicts, with each side's event.",
        InspectingMerge,
        Merge,
    ),
    tool(
        "event_merge_resolve",
        "Resolve a conflict",
        "Settle one conflict as the user decides. Returns those still open.",
        Resolving,
        Merge,
        "adds",
    ),
    tool(
        "event_merge_commit",
        "Commit a merge",
        "Make the merged log, once no conflict is open. Returns its `logId`.",
        Committing,
        LogStepped,
        "adds",
    ),
    tool(
        "event_apply",
        "Apply a stock count",
        "Set the shop's stock from a stock count, as one undoable change. "
        "Confirm event_read's `effect` with the user first.",
        ApplyingLog,
        Applied,
        "adds",
    ),
    tool(
        "event_save",
        "Save an event log",
        "Keep a log under a name. A shared name lets other people branch from it or merge it.",
        SavingLog,
        Saved,
        "removes",
    ),
)
