"""How WooCommerce decides who is asking, after its class WC_REST_Authentication."""

import hmac
from base64 import b64decode, b64encode
from urllib.parse import quote


def _encoded(text):
    return quote(text, safe="")


def _refusal(message, code="woocommerce_rest_authentication_error"):
    return 401, {"code": code, "message": message}, {}


ANONYMOUS = _refusal("Sorry, you cannot list resources.", "woocommerce_rest_cannot_view")


def refusal_of(request, site):
    """None if the request may read. Where WordPress sees no HTTPS, only a signature counts."""
    key, secret = site.secrets["key"], site.secrets["secret"]
    header = "" if site.drops_the_header else request.headers.get("Authorization", "")
    if site.is_ssl:
        given = [request.query.get("consumer_key"), request.query.get("consumer_secret")]
        if not all(given) and header.startswith("Basic "):
            given = b64decode(header.removeprefix("Basic ")).decode().split(":", 1)
        if given[0] == key:
            return None if given[1] == secret else _refusal("Consumer secret is invalid.")
    params = dict(request.query)
    if site.drops_signatures or "oauth_signature" not in params:
        return ANONYMOUS
    if params["oauth_consumer_key"] != key:
        return _refusal("Consumer key is invalid.")
    signature = params.pop("oauth_signature").replace(" ", "+")
    address = f"{'https' if site.is_ssl else 'http'}://{site.home}{request.path}"
    pairs = (_encoded(f"{_encoded(name)}={_encoded(value)}") for name, value in sorted(params.items()))
    signed = f"{request.method}&{_encoded(address)}&{'%26'.join(pairs)}"
    digest = {"HMAC-SHA1": "sha1", "HMAC-SHA256": "sha256"}[params["oauth_signature_method"]]
    if b64encode(hmac.digest(f"{secret}&".encode(), signed.encode(), digest)).decode() != signature:
        return _refusal("Invalid signature - provided signature does not match.")
    if abs(int(params["oauth_timestamp"]) - site.books.now.timestamp()) > 15 * 60:
        return _refusal("Invalid timestamp.")
    if params["oauth_nonce"] in site.nonces:
        return _refusal("Invalid nonce - nonce has already been used.")
    site.nonces.add(params["oauth_nonce"])
    return None
