"""Editing TOML in place."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from tango_desktop.clients.syntax import line_break, nested


class Toml:
    def parse(self, text: str) -> dict[str, Any]:
        return tomllib.loads(text)

    def put(self, text: str, keys: Sequence[str], value: Any) -> str:
        import tomlkit

        if isinstance(value, dict):
            text = self.remove(text, keys)
            # A table at the very end disturbs nothing. TOML forbids it if its parent is inline.
            table = ("\n" if text else "") + tomlkit.dumps(nested(keys, value))
            appended = text + table.replace("\n", line_break(text))
            with suppress(ValueError):
                self.parse(appended)
                return appended
        return self._edited(text, keys, value)

    def remove(self, text: str, keys: Sequence[str]) -> str:
        """Statement by statement: deleting a table with tomlkit takes the next table's comment too."""
        return "".join(
            "" if path[: len(keys)] == list(keys) else self._without(statement, table, keys)
            for statement, table, path in _statements(text)
        )

    def _without(self, statement: str, table: list[str], keys: Sequence[str]) -> str:
        """The keys may lead into an inline table that holds other things too."""
        inner = keys[len(table) :]
        if inner and list(keys[: len(table)]) == table and _has(self.parse(statement), inner):
            return self._edited(statement, inner, None)
        return statement

    def _edited(self, text: str, keys: Sequence[str], value: Any) -> str:
        """None deletes the key."""
        import tomlkit

        table: Any = (document := tomlkit.parse(text))
        if document.as_string() != text:
            raise ValueError("its tables would be reordered")
        for key in keys[:-1]:
            table = table[key]
        if value is None:
            del table[keys[-1]]
        else:
            table[keys[-1]] = value
        return document.as_string()


def _statements(text: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each header, assignment, comment or blank line, with the table it is read in and the key it sets."""
    statement = ""
    table: list[str] = []
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        statement += line
        try:
            content = tomllib.loads(statement)
        except ValueError:
            continue  # a string or an array goes on in the next line
        if statement.lstrip().startswith("["):
            table = _only_path(content)
            yield statement, [], table
        else:
            yield statement, table, table + _key_of(statement) if content else []
        statement = ""


def _key_of(assignment: str) -> list[str]:
    for equals in re.finditer("=", assignment):
        with suppress(ValueError):  # a quoted key can hold "=" too
            return _only_path(tomllib.loads(assignment[: equals.end()] + "0"))
    return []


def _only_path(content: Any) -> list[str]:
    if isinstance(content, dict) and content:
        [(key, inner)] = content.items()
        return [key, *_only_path(inner)]
    return []


def _has(content: Any, keys: Sequence[str]) -> bool:
    return not keys or (isinstance(content, dict) and keys[0] in content and _has(content[keys[0]], keys[1:]))
