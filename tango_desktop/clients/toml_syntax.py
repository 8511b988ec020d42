"""Editing TOML in place."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from tango_desktop.clients.syntax import line_break, nested


class Toml:
    def parse(self, text: str) -> dict[str, Any]:
        return tomllib.loads(text)

    def put(self, text: str, keys: Sequence[str], value: Any) -> str:
        import tomlkit

        if isinstance(value, dict):
            # A table at the very end disturbs nothing. TOML forbids it if the table exists or is inline.
            table = ("\n" if text else "") + tomlkit.dumps(nested(keys, value))
            appended = text + table.replace("\n", line_break(text))
            with suppress(ValueError):
                self.parse(appended)
                return appended
        document = tomlkit.parse(text)
        _table(document, keys[:-1])[keys[-1]] = value
        return document.as_string()

    def remove(self, text: str, keys: Sequence[str]) -> str:
        import tomlkit

        document = tomlkit.parse(text)
        del _table(document, keys[:-1])[keys[-1]]
        return document.as_string()


def _table(document: Any, keys: Sequence[str]) -> Any:
    return _table(document[keys[0]], keys[1:]) if keys else document
