"""The address of a shop on PostgreSQL. It may hold a password, so no message repeats it."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from tango_core.domain.errors import BadRequest

USUAL_SCHEMA = "tango"
_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?P<server>[^/?]*)(?:/(?P<database>[^?]*))?(?:\?(?P<options>.*))?"
)


@dataclass(frozen=True)
class DatabaseAddress:
    # As libpq takes it.
    url: str = field(repr=False)
    database: str
    schema: str

    @property
    def name(self) -> str:
        """For the shop, unless it is given another."""
        name = self.database if self.schema == USUAL_SCHEMA else self.schema
        return re.sub(r"[^\w-]+", "-", name).strip("-")[:40] or "team"


def is_address(text: str) -> bool:
    return "://" in text


def database_address(text: str) -> DatabaseAddress:
    """`?schema=NAME` is Tango's own option, and lets one database hold several shops."""
    parts = _URL.fullmatch(text.strip())
    if not parts or "@" in (parts["database"] or "") or parts["server"].count("@") > 1:
        raise BadRequest(
            "A database's address looks like postgresql://user:password@host/database. "
            "In a password, write @ as %40, / as %2F and ? as %3F."
        )
    options = [each for each in (parts["options"] or "").split("&") if each]
    schemas = [each.removeprefix("schema=") for each in options if each.startswith("schema=")] or [
        USUAL_SCHEMA
    ]
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", schemas[-1]):
        raise BadRequest("A schema's name takes up to 63 small letters, digits and underscores.")
    others = "&".join(each for each in options if not each.startswith("schema="))
    url = f"postgresql://{parts['server']}/{parts['database'] or ''}{'?' * bool(others)}{others}"
    return DatabaseAddress(url, unquote(parts["database"] or ""), schemas[-1])
