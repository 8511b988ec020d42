"""Shopify, through the Admin GraphQL API. The one mutation that Tango sends starts an export."""

import re

from tango_core.domain.links import Access, LinkedSource, Platform
from tango_core.sources.addresses import secure_address

_EXAMPLE = "your-shop.myshopify.com"
_INSTRUCTIONS = """\
1. In Shopify's Dev Dashboard, create an app in the same organization as your store.
2. Give it the scopes read_orders, read_products, read_inventory and read_locations, \
and none to write. Add read_all_orders to see past 60 days, read_customers to tell customers apart, \
read_reports to check sales against Shopify's report, and \
read_merchant_managed_fulfillment_orders and read_third_party_fulfillment_orders for holds.
3. Under Settings, Access requests, switch on protected customer data. Name and email are optional.
4. Install the app on your store, and copy its client ID and secret.
An app made in the Shopify admin before 2026 has an access token instead."""


def _address(typed: str) -> str:
    typed = re.sub(r"^(https://)?admin\.shopify\.com/store/([\w-]+).*", r"\2", typed.strip())
    typed = f"{typed}.myshopify.com" if re.fullmatch(r"[\w-]+", typed) else typed
    address = secure_address(typed, _EXAMPLE, lambda host: host.endswith(".myshopify.com"))
    return "/".join(address.split("/")[:3])


def _connect(access: Access) -> LinkedSource:
    from tango_core.sources.shopify.source import ShopifySource

    return ShopifySource(access)


PLATFORM = Platform(
    "shopify",
    "Shopify",
    _INSTRUCTIONS,
    [{"client_id": "Client ID", "client_secret": "Client secret"}, {"token": "Access token"}],
    _connect,
    _address,
    _EXAMPLE,
)
