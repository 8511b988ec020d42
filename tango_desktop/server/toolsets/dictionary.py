"""The shop's own words."""

from tango_core.workspace.models.dictionary import (
    NewTerm,
    OneTerm,
    Resolved,
    TermChanged,
    TermQuery,
    Terms,
    TermSearch,
)
from tango_desktop.server.toolsets.middleware import tool, toolset

TOOLS = toolset(
    "dictionary",
    "",
    tool(
        "dictionary_resolve",
        "Look up a word",
        "The category, product or country that a word of the user's means.",
        TermQuery,
        Resolved,
    ),
    tool(
        "dictionary_find",
        "Search the dictionary",
        "List or search the terms, in every scope.",
        TermSearch,
        Terms,
    ),
    tool(
        "dictionary_add",
        "Add a term",
        "Give a word a meaning, in place of any it has in that scope. The other tools then understand it.",
        NewTerm,
        TermChanged,
        "removes",
    ),
    tool(
        "dictionary_remove", "Remove a term", "Remove a term from one scope.", OneTerm, TermChanged, "removes"
    ),
)
