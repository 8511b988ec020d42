"""A server's address, as a user types it."""

from tango_core import TangoError, secure_address


def server_url(typed: str) -> str:
    """The one spelling of it, which ends in /mcp. HTTPS, unless it is this computer."""
    try:
        url = secure_address(typed, "https://tango.example.com")
    except TangoError as error:
        raise type(error)(str(error).replace("shop's", "server's")) from None
    scheme, _, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host}{(slash + path).removesuffix('/sse').removesuffix('/mcp')}/mcp"
