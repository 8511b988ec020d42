"""WooCommerce, through its REST API, version 3. Tango sends it nothing but GET."""

import re
from datetime import timedelta

from tango_core.domain.links import Access, LinkedSource, Platform
from tango_core.sources.addresses import secure_address

_EXAMPLE = "https://your-shop.example"
_INSTRUCTIONS = """\
1. In WordPress, open WooCommerce, Settings, Advanced, REST API, and choose Add key.
2. Pick an administrator or shop manager as its user, and Read as its permission.
3. Copy the consumer key and secret, which are shown only once.
Under Settings, Permalinks, any choice but Plain will do."""


def _address(typed: str) -> str:
    return secure_address(re.sub(r"/wp-(admin|json)\b.*", "", typed), _EXAMPLE)


def _connect(access: Access) -> LinkedSource:
    from tango_core.sources.woocommerce.source import WooCommerceSource

    return WooCommerceSource(access)


PLATFORM = Platform(
    "woocommerce",
    "WooCommerce",
    _INSTRUCTIONS,
    [{"key": "Consumer key", "secret": "Consumer secret"}],
    _connect,
    _address,
    _EXAMPLE,
    thorough_every=timedelta(hours=6),
)
