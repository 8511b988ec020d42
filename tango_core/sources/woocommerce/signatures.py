"""OAuth 1.0a as WooCommerce checks it: the address carries a signature, and the secret never travels."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

import httpx2
from oauthlib import oauth1

# It logs the key, and what it signs.
logging.getLogger("oauthlib").setLevel(logging.WARNING)


def possible_homes(url: str) -> list[httpx2.URL]:
    """WordPress checks against its own idea of its address, and behind a proxy it may not know of HTTPS."""
    given = httpx2.URL(url)
    twin = given.host.removeprefix("www.") if given.host.startswith("www.") else f"www.{given.host}"
    hosts = [given.host] if ":" in given.host else [given.host, twin]
    return [given.copy_with(scheme=scheme, host=host) for host in hosts for scheme in ("https", "http")]


@dataclass(frozen=True)
class Signer:
    key: str = field(repr=False)
    secret: str = field(repr=False)
    # Only named in the signature. The request goes where it was going.
    home: httpx2.URL
    # The shop's own, which it allows to be 15 minutes off.
    clock: Callable[[], datetime]

    def __call__(self, request: httpx2.Request) -> httpx2.Request:
        # A redirect may bring back the last signature.
        params = [pair for pair in request.url.params.multi_items() if not pair[0].startswith("oauth_")]
        client = oauth1.Client(
            self.key,
            self.secret,
            signature_method=oauth1.SIGNATURE_HMAC_SHA256,
            signature_type=oauth1.SIGNATURE_TYPE_QUERY,
            timestamp=str(int(self.clock().timestamp())),
        )
        as_seen = request.url.copy_with(scheme=self.home.scheme, host=self.home.host, params=params)
        signed, _, _ = client.sign(str(as_seen), request.method)
        request.url = request.url.copy_with(query=httpx2.URL(signed).query)
        return request
