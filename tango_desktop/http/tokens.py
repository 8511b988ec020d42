"""The tokens that open the HTTP server. Only their hashes are kept."""

import hashlib
import re
import secrets
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from tango_core import BadRequest, NotAllowed
from tango_core.domain.replies import Model
from tango_core.domain.text import clip
from tango_core.shops import locations

# Lets a secret scanner, or a person, tell what a stray token is.
_PREFIX = "tango_"
_NAME = re.compile(r"\w[\w.@-]{0,39}")


class Token(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    read_only: bool
    created_at: datetime
    sha256: str


class ListedToken(Model):
    name: str
    read_only: bool
    created_at: datetime


class TokenList(Model):
    tokens: list[ListedToken]


class _Saved(BaseModel):
    tokens: list[Token]


def create_token(name: str, read_only: bool = False) -> str:
    """Gives the secret, which cannot be had again."""
    if not _NAME.fullmatch(name):
        raise BadRequest("Name the token with up to 40 letters, digits, dots, dashes or @, such as `anna`.")
    secret = _PREFIX + secrets.token_urlsafe(32)
    now = datetime.now(UTC).replace(microsecond=0)
    with locations.locked(".tokens"):
        tokens = list(_by_hash().values())
        if any(token.name.casefold() == name.casefold() for token in tokens):
            raise BadRequest(f"There is already a token '{name}', so choose another name or revoke it first.")
        _save([*tokens, Token(name=name, read_only=read_only, created_at=now, sha256=_hash(secret))])
    return secret


def revoke_token(name: str) -> None:
    with locations.locked(".tokens"):
        tokens = _by_hash().values()
        kept = [token for token in tokens if token.name.casefold() != name.casefold()]
        if len(kept) == len(tokens):
            raise BadRequest(f"There is no token '{clip(name, 40)}', so see `tango token list`.")
        _save(kept)


def list_tokens() -> TokenList:
    return TokenList(
        tokens=[ListedToken(**token.model_dump(exclude={"sha256"})) for token in _by_hash().values()]
    )


def find_token(secret: str) -> Token | None:
    """The time a look-up takes can tell only of the hash, which does not lead back to a secret."""
    return _by_hash().get(_hash(secret))


def is_current(token: Token) -> bool:
    try:
        return token.sha256 in _by_hash()
    except NotAllowed:
        return False


def _hash(secret: str) -> str:
    # 256 random bits need no salt and no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()


def _file() -> Path:
    return locations.data_dir() / "tokens.json"


def _by_hash() -> dict[str, Token]:
    """Read each time, so that a change holds from a running server's next request."""
    try:
        return _parsed(_file().read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise NotAllowed(
            f"Tango cannot read {_file()} ({error.strerror}), so check its owner and permissions."
        ) from None
    except ValueError:
        raise NotAllowed(f"{_file()} is damaged, so delete it and create the tokens again.") from None


@lru_cache(maxsize=1)
def _parsed(content: bytes) -> dict[str, Token]:
    return {token.sha256: token for token in _Saved.model_validate_json(content).tokens}


def _save(tokens: list[Token]) -> None:
    locations.write_whole(_file(), _Saved(tokens=tokens).model_dump_json(indent=2).encode())
