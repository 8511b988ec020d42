"""A server's token is kept only while a connected client uses that server."""

from collections.abc import Iterator
from contextlib import contextmanager

from tango_desktop.clients import memory
from tango_desktop.clients.models import ConnectOptions
from tango_desktop.remote.saved_tokens import forget_token


@contextmanager
def forgetting_unused_tokens() -> Iterator[None]:
    before = _servers_in_use()
    yield
    for url in before - _servers_in_use():
        forget_token(url)


def _servers_in_use() -> set[str]:
    options = (ConnectOptions.of(connection.serve_options) for connection in memory.remembered().values())
    return {each.url for each in options if each.url}
