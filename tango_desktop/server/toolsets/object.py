"""Drafts, built a patch at a time."""

from tango_core.workspace.models.common import Applied, Collected, Collecting, Saved
from tango_core.workspace.models.objects import (
    FromSaved,
    NewObject,
    ObjectPart,
    ObjectQuery,
    ObjectStepped,
    PartQuery,
    Patch,
    ResolvedObject,
    SavingObject,
    Validated,
    ValidationQuery,
)
from tango_desktop.server.toolsets.middleware import tool, toolset

TOOLS = toolset(
    "object",
    ", and the schemas. With `name`, a whole schema",
    tool(
        "object_init",
        "Start a draft",
        "Start a draft under a JSON Schema. Returns its `objectId`.",
        NewObject,
        ObjectStepped,
        "adds",
    ),
    tool(
        "object_from_saved",
        "Start from a saved draft",
        "Start a new draft as a copy of a saved one.",
        FromSaved,
        ObjectStepped,
        "adds",
    ),
    tool(
        "object_patch",
        "Change a draft",
        "Set members of a draft, or change items of its lists. Returns a new `objectId`.",
        Patch,
        ObjectStepped,
        "adds",
    ),
    tool(
        "object_get",
        "Get a draft",
        "A draft as it stands, or the part at `path`. A list comes in pages.",
        PartQuery,
        ObjectPart,
    ),
    tool(
        "object_validate",
        "Check a draft",
        "A draft's errors against its schema and the shop, and how it differs from its start.",
        ValidationQuery,
        Validated,
    ),
    tool(
        "object_resolve",
        "Finish a draft",
        "The valid draft with its defaults, and what applying it would do. It changes nothing.",
        ObjectQuery,
        ResolvedObject,
    ),
    tool(
        "object_apply",
        "Apply a draft to the shop",
        "Apply a purchase order, product or order draft as one undoable change. Confirm its `effect` with "
        "the user first.",
        ObjectQuery,
        Applied,
        "adds",
    ),
    tool("object_save", "Save a draft", "Keep a draft under a name.", SavingObject, Saved, "removes"),
    tool(
        "object_gc",
        "Clear away drafts",
        "Remove expired revisions and, with `keep`, this session's other unnamed drafts.",
        Collecting,
        Collected,
        "removes",
    ),
)
