"""Who sent a request: the token, and what its client said of itself."""

from typing import NamedTuple, cast

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from starlette.types import Scope

from tango_core.domain.identity import digest
from tango_core.domain.text import clip
from tango_desktop.activity import MAX_NAME_LENGTH
from tango_desktop.http.tokens import Token
from tango_desktop.server.protocol import Context, client_name


class Client(NamedTuple):
    name: str = ""
    shows_views: bool = False


class Caller(AuthenticatedUser):
    """As the request's `user`, it makes the SDK tie an SSE session to the token."""

    def __init__(self, token: Token) -> None:
        # The hash and not the name, which a later token may have too.
        super().__init__(AccessToken(token="", client_id=token.sha256, scopes=[]))
        self.token = token
        self.client = Client()


def caller_of(scope: Scope) -> Caller:
    return cast(Caller, scope["user"])


def user(context: Context) -> str:
    """A token has its own workspace state. The store never holds what a token is checked against."""
    assert context.request is not None
    return digest(caller_of(context.request.scope).token.sha256)


def session_shows_views(context: Context) -> bool:
    assert context.request is not None
    return caller_of(context.request.scope).client.shows_views


def actor(context: Context) -> str:
    """For the activity log and the journal. The token comes first, since a client can claim any name."""
    assert context.request is not None
    caller = caller_of(context.request.scope)
    name, client = caller.token.name, client_name(context) or caller.client.name
    return f"{name} ({clip(client, MAX_NAME_LENGTH - len(name) - len(' ()'))})" if client else name
