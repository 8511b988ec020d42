"""Writes reference.md from what the code declares: `python -m docs.write_reference`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from docs.declared import names, prose, sections
from tango_desktop.server.schemas import Schema, input_schema, output_schema
from tango_desktop.server.tool import Tool
from tango_desktop.server.toolsets import DEFAULT_TOOLSETS, TOOLSETS, tools_in

PAGE = Path(__file__).with_name("reference.md")
COMMAND = "python -m docs.write_reference"
# An argument that this many tools define alike is described once.
SHARED_FROM = 4
FIELD_GROUPS = {
    "context": ("shop", "currency", "asOf", "notes"),
    "paging": ("count", "totalMatches", "nextCursor"),
}
INTRODUCTION = f"`{COMMAND}` writes this page from the code. [Figures](figures.md) explains the numbers."
ABOUT_TOOLS = """\
[The MCP server](tools.md) has the rules that all tools follow.
An argument is optional unless marked required. Bounds on a string or a list are on its length.\
"""

# An argument's name, and its schema as JSON.
Definition = tuple[str, str]


def reference(toolsets: Mapping[str, Sequence[Tool]] | None = None) -> str:
    parts = sections() | {"Tools": _tools(toolsets or {name: tools_in([name]) for name in TOOLSETS})}
    contents = "\n".join(f"- [{title}](#{title.lower().replace(' ', '-')})" for title in parts)
    blocks = (block for title, part in parts.items() for block in [f"## {title}", *part])
    return "\n\n".join(["# Reference", INTRODUCTION, contents, *blocks]) + "\n"


def _tools(toolsets: Mapping[str, Sequence[Tool]]) -> list[str]:
    unlisted = {tool.name: tool for tools in toolsets.values() for tool in tools}
    shared = _shared_arguments(unlisted.values())
    groups = "; ".join(f"*{name}* stands for {names(fields)}" for name, fields in FIELD_GROUPS.items())
    blocks = [f"{ABOUT_TOOLS}\nIn a reply, {groups}.", "\n".join(_contents(toolsets))]
    if shared:
        lines = (line for (_, text), label in shared.items() for line in _argument(label, json.loads(text)))
        blocks += ["## Shared arguments", "\n".join(lines)]
    for name, tools in toolsets.items():
        blocks.append(f"## `{name}`")
        if earlier := [tool for tool in tools if tool.name not in unlisted]:
            blocks.append(f"Described above: {_links(earlier)}.")
        blocks += [_tool(tool, shared) for tool in tools if unlisted.pop(tool.name, None)]
    return blocks


def _contents(toolsets: Mapping[str, Sequence[Tool]]) -> Iterator[str]:
    yield "| Toolset | Offered | Tools |"
    yield "|---|---|---|"
    for name, tools in toolsets.items():
        offered = "by default" if name in DEFAULT_TOOLSETS else "with `--toolsets`"
        yield f"| [`{name}`](#{name}) | {offered} | {_links(tools)} |"


def _shared_arguments(tools: Iterable[Tool]) -> dict[Definition, str]:
    """The label of each. Where several share a name, the less common ones are numbered."""
    uses = Counter(
        (name, json.dumps(schema, sort_keys=True))
        for tool in tools
        for name, schema in _members(input_schema(tool.arguments, with_every_limit=True)).items()
    )
    labels: dict[Definition, str] = {}
    variants: Counter[str] = Counter()
    for (name, text), count in sorted(uses.items(), key=lambda use: (use[0][0], -use[1])):
        if count >= SHARED_FROM:
            variants[name] += 1
            labels[name, text] = f"`{name}`" + (f"<sup>{variants[name]}</sup>" if variants[name] > 1 else "")
    return labels


def _tool(tool: Tool, shared: Mapping[Definition, str]) -> str:
    arguments = input_schema(tool.arguments, with_every_limit=True)
    lines: list[str] = []
    named: list[str] = []
    for name, schema in _members(arguments).items():
        required = name in arguments.get("required", ())
        if label := shared.get((name, json.dumps(schema, sort_keys=True))):
            named.append(f"{label} (required)" if required else label)
        else:
            lines += _argument(f"`{name}`", schema, required)
    if named:
        lines.append(f"- [Shared](#shared-arguments): {', '.join(named)}")
    lines.append(f"- Reply: {_reply(output_schema(tool.reply))}")
    effect = "Reads." if tool.effect == "reads" else "**Writes.**"
    return "\n".join([f"### `{tool.name}`", "", f"{effect} {prose(tool.description)}", "", *lines])


def _argument(label: str, schema: Schema, required: bool = False) -> Iterator[str]:
    facts = [_type(schema)]
    if required:
        facts.append("required")
    if "default" in schema:
        facts.append(f"default {_value(schema['default'])}")
    description = prose(schema.get("description", ""))
    yield f"- {label} ({'; '.join(facts)})" + (f": {description}" if description else "")
    inner = _innermost(schema)
    for name, member in _members(inner).items():
        for line in _argument(f"`{name}`", member, name in inner.get("required", ())):
            yield f"  {line}"


def _type(schema: Schema) -> str:
    if "enum" in schema or "const" in schema:
        return ", ".join(map(_value, schema.get("enum") or [schema["const"]]))
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(map(_type, choices))
    kind = schema.get("type", "any JSON")
    name = " or ".join(kind) if isinstance(kind, list) else "list" if kind == "array" else kind
    held = _held(schema)
    return " ".join(filter(None, [name, _bounds(schema)])) + (f", each {_type(held)}" if held else "")


def _bounds(schema: Schema) -> str:
    signs = {
        "≥": ("minimum", "minLength", "minItems", "minProperties"),
        ">": ("exclusiveMinimum",),
        "≤": ("maximum", "maxLength", "maxItems", "maxProperties"),
        "<": ("exclusiveMaximum",),
    }
    found = {sign: f"{schema[key]:,}" for sign, keys in signs.items() for key in keys if key in schema}
    if found.keys() == {"≥", "≤"}:
        return f"{found['≥']} to {found['≤']}"
    return " and ".join(f"{sign} {bound}" for sign, bound in found.items())


def _reply(schema: Schema) -> str:
    fields, parts = dict(_members(schema)), []
    for group, members in FIELD_GROUPS.items():
        if fields.keys() >= set(members):
            parts.append(f"*{group}*")
            fields = {name: field for name, field in fields.items() if name not in members}
    for name, field in fields.items():
        # `data` alone would say nothing about the answer.
        row = _members(_innermost(field)) if name == "data" else {}
        parts.append(f"`{name}` ({names(row)})" if row else f"`{name}`")
    return ", ".join(parts) or _type(schema)


def _members(schema: Schema) -> Mapping[str, Schema]:
    members: Mapping[str, Schema] = schema.get("properties", {})
    return members


def _held(schema: Schema) -> Schema | None:
    """The schema of a list's items or a map's values, unless they may be anything."""
    held = schema.get("items") or (None if _members(schema) else schema.get("additionalProperties"))
    return held if isinstance(held, dict) and held else None


def _innermost(schema: Schema) -> Schema:
    return _innermost(held) if (held := _held(schema)) else schema


def _value(value: object) -> str:
    return f"`{value if value and isinstance(value, str) else json.dumps(value, ensure_ascii=False)}`"


def _links(tools: Iterable[Tool]) -> str:
    return ", ".join(f"[`{tool.name}`](#{tool.name})" for tool in tools)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
