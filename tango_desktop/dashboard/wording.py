"""Notes and errors as text for a merchant."""

import re
from collections.abc import Iterable

from tango_desktop.display.formats import plain

_ARGUMENT = re.compile(r"`(?:\w+\.\d+\.)?([\w.]+)`")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])")
# Advice that only a tool's caller can follow.
_FOR_A_MODEL = re.compile(r"`(list_all_products|find_orders|inventory_report|include_\w+|limit)`")
_PLACES = {
    "purchase export": "The key d",
    "import FILE": "Import, on the Data screen,",
    "sync(?= ?`)": "Sync, on the Data screen,",
    "shop use": "The Data screen",
    "restore(?= ?`)": "Restore, on the Data screen,",
    "orders resolve": "Resolve, under Orders,",
}


def for_merchant(message: str) -> str:
    """A note or an error, without the names of tools and arguments."""
    kept = " ".join(part for part in _SENTENCE_END.split(plain(message)) if not _FOR_A_MODEL.search(part))
    for command, place in _PLACES.items():
        kept = re.sub(f"`tango {command}[^`]*`", place, kept)
    spelt = _ARGUMENT.sub(lambda name: re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name[1]).lower(), kept)
    return spelt[:1].upper() + spelt[1:] if kept.startswith("`") else spelt


def lines(texts: Iterable[str]) -> str:
    return "\n".join(filter(None, map(for_merchant, texts)))
