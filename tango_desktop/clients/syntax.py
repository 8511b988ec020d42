"""What Tango needs from a config file's language."""

from collections.abc import Sequence
from typing import Any, Protocol


class Syntax(Protocol):
    """Edits leave the rest of the text as it is. `keys` lead from the top of the file to one value."""

    def parse(self, text: str) -> dict[str, Any]:
        """Raises ValueError, saying where, for text that the client itself could not read."""

    def put(self, text: str, keys: Sequence[str], value: Any) -> str: ...

    def remove(self, text: str, keys: Sequence[str]) -> str: ...


def nested(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: nested(keys[1:], value)} if keys else value


def line_break(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
