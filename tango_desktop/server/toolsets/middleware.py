"""What the workspace's toolsets have in common. It is no toolset itself."""

from pydantic import BaseModel

from tango_core.domain.replies import Query
from tango_core.workspace.models.common import (
    About,
    AboutQuery,
    Clearing,
    Collected,
    Examples,
    Forgetting,
    Forgotten,
    NameList,
    NamesQuery,
)
from tango_desktop.server.tool import Effect, Tool


def tool(
    name: str,
    title: str,
    description: str,
    arguments: type[Query],
    reply: type[BaseModel],
    effect: Effect = "reads",
) -> Tool:
    """The workspace's method of that name answers it. Only an `*_apply` reaches the shop."""
    return Tool(
        name,
        title,
        description,
        arguments,
        reply,
        lambda shop, query: getattr(shop.workspace, name)(query),
        effect,
        in_workspace=not name.endswith("_apply"),
    )


def toolset(name: str, offers: str, *tools: Tool) -> list[Tool]:
    return [
        tool(
            f"{name}_about",
            f"About the {name} tools",
            f"How the {name} tools work{offers}.",
            AboutQuery,
            About,
        ),
        tool(f"{name}_examples", f"Examples of the {name} tools", f"Worked {name} calls.", Query, Examples),
        *tools,
        *_SHARED,
    ]


_SHARED = [
    tool(
        "middleware_about",
        "About the workspace",
        "How the filter, object, form, event, dictionary and log tools relate, and how ids and names work.",
        AboutQuery,
        About,
    ),
    tool(
        "middleware_list",
        "List saved names",
        "This session's aliases, and the saved filters, objects, forms and event logs.",
        NamesQuery,
        NameList,
    ),
    tool(
        "middleware_forget",
        "Forget a name",
        "Remove an alias or a saved name. What it named can then expire.",
        Forgetting,
        Forgotten,
        "removes",
    ),
    tool(
        "middleware_gc",
        "Clear away unnamed work",
        "Remove this session's revisions of every kind that no alias or saved name needs.",
        Clearing,
        Collected,
        "removes",
    ),
]
