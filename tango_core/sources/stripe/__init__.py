"""Stripe, through its own SDK. Tango sends it nothing but GET."""

from datetime import timedelta

from tango_core.domain.links import Access, LinkedSource, Platform
from tango_core.sources.addresses import secure_address

_API = "api.stripe.com"
_INSTRUCTIONS = """\
1. In the Stripe Dashboard, open Developers, API keys, and create a restricted key.
2. Give it Read, and no Write, on Products, Prices, Checkout Sessions, Payment Intents, Invoices, \
Credit Notes, Charges and Refunds, Disputes and Events. Read on Balance adds fees and a check of each sync, \
on Accounts your time zone, and on Terminal the names of your locations.
3. Copy the key, which starts with rk_."""


def _connect(access: Access) -> LinkedSource:
    from tango_core.sources.stripe.source import StripeSource

    return StripeSource(access)


PLATFORM = Platform(
    "stripe",
    "Stripe",
    _INSTRUCTIONS,
    [{"key": "Restricted key"}],
    _connect,
    lambda typed: secure_address(typed or _API, f"https://{_API}", _API.__eq__),
    # Three reads each time make 4,320 of the 10,000 a month that Stripe allows the smallest account.
    every=timedelta(minutes=30),
)
