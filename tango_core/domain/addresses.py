"""The address of a shop on PostgreSQL. It may hold a password, so no message repeats it."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from tango_core.domain.errors import BadRequest

USUAL_SCHEMA = "tango"
_IN_KEYRING = "keyring=yes"
_SECRET_OPTIONS = ("password", "sslpassword")
_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?P<server>[^/?]*)(?:/(?P<database>[^?]*))?(?:\?(?P<options>.*))?"
)


@dataclass(frozen=True)
class DatabaseAddress:
    # As libpq takes it.
    url: str = field(repr=False)
    database: str
    schema: str
    # The keyring has `url` with its password.
    in_keyring: bool = False

    @property
    def place(self) -> "DatabaseAddress":
        """Without its password, or a word of where that is."""
        server, _, rest = self.url.removeprefix("postgresql://").partition("/")
        login, at, host = server.rpartition("@")
        database, _, options = rest.partition("?")
        kept = [each for each in options.split("&") if unquote(each.partition("=")[0]) not in _SECRET_OPTIONS]
        url = _url(f"{login.partition(':')[0]}{at}{host}", database, kept)
        return replace(self, url=url, in_keyring=False)

    @property
    def has_password(self) -> bool:
        return self.url != self.place.url

    @property
    def text(self) -> str:
        """As `database_address` reads it."""
        options = [f"schema={self.schema}", _IN_KEYRING] if self.in_keyring else [f"schema={self.schema}"]
        return f"{self.url}{'&' if '?' in self.url else '?'}{'&'.join(options)}"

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
    others = [each for each in options if not each.startswith("schema=") and each != _IN_KEYRING]
    database = parts["database"] or ""
    url = _url(parts["server"], database, others)
    return DatabaseAddress(url, unquote(database), schemas[-1], _IN_KEYRING in options)


def _url(server: str, database: str, options: list[str]) -> str:
    return f"postgresql://{server}/{database}?{'&'.join(options)}".removesuffix("?")
