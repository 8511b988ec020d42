"""The reference's sections on what the code declares besides its tools."""

import re
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from inspect import cleandoc
from pkgutil import iter_modules
from types import ModuleType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import typer

from tango_core.domain import exported
from tango_core.domain.fields import DIMENSIONS, PROFIT_MEASURES, PUBLIC_MEASURES
from tango_core.domain.measure import Measure
from tango_core.domain.money import MAX_AMOUNT
from tango_core.domain.periods import YEARS
from tango_core.sources.files import cells, containers, data_rows, dates, formats, limits, numerals, related
from tango_core.sources.files.formats import (
    catalogue,
    plain_bundles,
    plain_columns,
    plain_discounts,
    plain_examiner,
    plain_suppliers,
    project_tango,
    tango_export,
)
from tango_core.workspace import config, revisions
from tango_core.workspace.events import steps as event_steps
from tango_core.workspace.filters import conditions
from tango_core.workspace.filters import steps as filter_steps
from tango_core.workspace.filters.files import table as own_table
from tango_core.workspace.forms import answers
from tango_core.workspace.models import common, forms
from tango_core.workspace.settings import Settings
from tango_desktop.cli.app import app

# Most commands take these, which are therefore described once.
_COMMON_OPTIONS = ("--shop", "--json")


def prose(text: str) -> str:
    """On one line, with what Markdown would take for markup escaped outside code spans."""
    return re.sub(r"(`[^`]*`)|[<*\[]", lambda found: found[1] or f"\\{found[0]}", " ".join(text.split()))


def names(each: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in each)


def sections() -> dict[str, list[str]]:
    """The blocks under each heading."""
    return {
        "Commands": _commands(),
        "Measures": ["Replies write these names in camelCase.", _measures(PUBLIC_MEASURES)],
        "Measures of profit": [_measures(PROFIT_MEASURES)],
        "Dimensions": [_dimensions()],
        "File formats": _formats(),
        "Column names": _column_names(),
        "Exported tables": [
            _table(
                ("Table", "Columns"), ((f"`{name}`", names(each)) for name, each in exported.COLUMNS.items())
            )
        ],
        "Limits of files": [_table(("What", "At most"), _file_limits().items())],
        "Limits of the workspace": _workspace_limits(),
    }


def commands(command: Any = None, name: str = "tango") -> Iterator[tuple[str, Any]]:
    """Each command and group that `--help` lists, by the words that start it."""
    command = command or typer.main.get_command(app)
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from commands(inner, f"{name} {word}")


def _commands() -> list[str]:
    blocks = ["`--shop NAME` picks another shop than the active one, and `--json` prints the answer as JSON."]
    for name, command in commands():
        shown = [each for each in command.params if not getattr(each, "hidden", False)]
        types = get_type_hints(command.callback) if command.callback else {}
        own = [each for each in shown if each.opts[0] not in _COMMON_OPTIONS]
        lines = [_parameter(each, types.get(each.name)) for each in own]
        if also := [each.opts[0] for each in shown if each.opts[0] in _COMMON_OPTIONS]:
            lines.append(f"- {names(also)}")
        blocks += filter(None, [f"### `{name}`", prose(command.help or ""), "\n".join(lines)])
    return blocks


def _choices(annotation: object) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def _parameter(parameter: Any, annotation: object) -> str:
    is_option = parameter.opts[0].startswith("-")
    label = names([*parameter.opts, *parameter.secondary_opts] if is_option else [parameter.name.upper()])
    facts = "; ".join(filter(None, [names(_choices(annotation)), "required" if parameter.required else ""]))
    meaning = prose(getattr(parameter, "help", None) or "")
    return f"- {label}" + (f" ({facts})" if facts else "") + (f": {meaning}" if meaning else "")


def _measures(declared: Mapping[str, Measure]) -> str:
    return _table(
        ("Measure", "By default", "Is"),
        ((f"`{name}`", "" if it.shown == "never" else "yes", it.meaning) for name, it in declared.items()),
    )


def _dimensions() -> str:
    rows = ((f"`{name}`", each.meaning, each.given_by) for name, each in DIMENSIONS.items())
    return _table(("Dimension", "Is", "Comes from"), rows)


def _format_modules() -> list[ModuleType]:
    modules = (import_module(f"{formats.__name__}.{each.name}") for each in iter_modules(formats.__path__))
    return [each for each in modules if hasattr(each, "FORMAT")]


def _formats() -> list[str]:
    """Each reader's docstring says how it reads."""
    readers = {each.FORMAT.name: [each] for each in _format_modules()}
    readers |= {"Project Tango": [project_tango], "Tango's export": [tango_export]}
    plain = {
        "Totals and discounts": [plain_examiner, plain_discounts],
        "Split tables": [related],
        "Rows and cells": [data_rows, numerals, dates, cells],
    }
    blocks = [f"A file's name may end in {names(containers.SUFFIXES)}."]
    for title, modules in [*sorted(readers.items(), key=lambda each: each[0].lower()), *plain.items()]:
        blocks += [f"### {title}", *(cleandoc(each.__doc__ or "") for each in modules)]
    return blocks


def _column_names() -> list[str]:
    tables = {
        "order lines": {
            "unit_price" if field == "price" else field: known
            for field, known in plain_columns.ORDER_LINES.items()
        },
        "products": plain_columns.PRODUCTS,
        "costs": plain_columns.COSTS,
        "suppliers": plain_suppliers._COLUMNS,
        "bundles": plain_bundles._COLUMNS,
    }
    blocks = ["Where a plain table has several names for one column, the first listed here wins."]
    for kind, columns in tables.items():
        rows = ((f"`{field}`", known) for field, known in columns.items())
        blocks += [f"### Columns of {kind}", _table(("Column", "Names"), rows)]
    return blocks


def _file_limits() -> dict[str, str]:
    return {
        "A file, or what an archive unpacks to": _size(limits.MAX_BYTES),
        "Files in a zip or folder; tables in a database": f"{limits.MAX_FILES:,}",
        "A workbook or `state.json`": _size(limits.MAX_WHOLE_BYTES),
        "A workbook, unpacked": _size(limits.MAX_WORKBOOK_BYTES),
        "A workbook's cells, counted to the furthest filled one": f"{limits.MAX_WORKBOOK_CELLS:,}",
        "Empty cells in a workbook or JSON Lines, plus a share of the data": f"{limits.SPARE_CELLS:,}",
        "Empty lines in a file or zip, likewise": f"{limits.SPARE_LINES:,} or {_size(limits.SPARE_BYTES)}",
        "The header's row": f"{limits.HEADER_WITHIN_ROWS}",
        "Columns": f"{limits.MAX_COLUMNS:,}",
        "A line of the file": _size(limits.MAX_LINE_BYTES),
        "Characters in a cell": f"{limits.MAX_CELL_CHARACTERS:,}",
        "Characters in a name or id": f"{limits.MAX_NAME_CHARACTERS:,}",
        "Characters kept of a description": f"{catalogue._LONGEST_DESCRIPTION:,}",
        "Rows of one order or product": f"{limits.MAX_ROWS_PER_GROUP:,}",
        "A quantity": f"{limits.MAX_QUANTITY:,}",
        "An amount": f"below {MAX_AMOUNT:,}",
        "Dates": f"{YEARS[0]} to {YEARS[-1]}",
    }


def _workspace_limits() -> list[str]:
    """Those that no tool's schema shows."""
    fixed = {
        "Characters of a filter, draft, form or log, as JSON": revisions.MAX_STATE_CHARACTERS,
        "Characters in one argument": common.MAX_VALUE_CHARACTERS,
        "Levels of nesting in an argument": common.MAX_NESTING,
        "A filter's conditions": filter_steps.MAX_CONDITIONS,
        "A filter's levels": filter_steps.MAX_DEPTH,
        "Values in a condition's list": conditions.MAX_VALUES,
        "A form's questions": forms.MAX_QUESTIONS,
        "Characters in an answer": answers.MAX_TEXT_LENGTH,
        "Products in an answer": answers.MAX_PRODUCTS,
        "Characters in an event": event_steps.MAX_EVENT_CHARACTERS,
        "Bytes of a registered table": own_table.MAX_FILE_BYTES,
        "Its columns": own_table.MAX_FIELDS,
        "Its cells": own_table.MAX_CELLS,
        "Bytes of another config file": config.MAX_FILE_BYTES,
    }
    settings = ((f"`{name}`", f"{field.default:,}") for name, field in Settings.model_fields.items())
    return [
        _table(("What", "At most"), ((what, f"{most:,}") for what, most in fixed.items())),
        "`settings.json` in the config folder changes the following. `max_revisions` is for one user in one "
        "shop, and a `squash_after` is the steps after which a chain's whole state is stored again.",
        _table(("Setting", "Default"), settings),
    ]


def _size(count: int) -> str:
    return f"{count / 10**9:g} GB" if count >= 10**9 else f"{count / 10**6:g} MB"


def _table(heading: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    head, *body = (f"| {' | '.join(row)} |" for row in [heading, *rows])
    return "\n".join([head, "|" + "---|" * len(heading), *body])
