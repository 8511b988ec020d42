"""What stands between Tango and a platform: caches, plugins and PHP. Each is a `meddle` for a fake."""

import json

from tests.platforms.server import as_text

# As PHP 8 prints them, with `html_errors` on and off.
WARNINGS = (
    '<br />\n<b>Warning</b>:  Undefined array key "a[]" in <b>/srv/plugin.php</b> on line <b>3</b><br />\n',
    '\nDeprecated: Cannot read {"id": 1} in /srv/plugin.php on line 4\n',
)
_PAGING = ("offset", "page", "per_page", "starting_after", "_")


def answered(fake, request):
    with fake.lock:
        return fake.answer(request)


def with_warning(fake, warning, is_before=True):
    """Once PHP has printed anything without a buffer, the status and headers can no longer be sent."""

    def meddle(request):
        status, body, headers = answered(fake, request)
        return (200, warning + as_text(body), {}) if is_before else (status, as_text(body) + warning, headers)

    return meddle


def cut_off(fake):
    def meddle(request):
        status, body, headers = answered(fake, request)
        return status, (text := as_text(body))[: len(text) * 2 // 3], headers

    return meddle


def list_of(request):
    """What all pages of one list have in common, and whether this is a later one."""
    if request.method == "POST":
        sent = json.loads(request.body) if request.path.endswith(".json") else {"variables": {}}
        after = sent["variables"].pop("after", None)
        return repr(sent), bool(after)
    is_later = int(request.query.get("offset", 0)) > 0 or "starting_after" in request.query
    return repr([request.path, [each for each in request.query.items() if each[0] not in _PAGING]]), is_later


def repeating_pages(fake, does=lambda: True):
    """Gives the page before in place of the next, and no link that would give it away."""
    last = {}

    def meddle(request):
        key, is_later = list_of(request)
        if not (is_later and key in last and does()):
            last[key] = answered(fake, request)
        status, body, headers = last[key]
        return status, body, {name: value for name, value in headers.items() if name != "Link"}

    return meddle


def caching(fake, unheeded=(), tells_age=False):
    """Keeps every reply for ever, by its address less the `unheeded` parameters."""
    kept = {}

    def meddle(request):
        key = repr([request.path, [each for each in request.query.items() if each[0] not in unheeded]])
        if key not in kept:
            kept[key] = fake.books.now, answered(fake, request)
        at, (status, body, headers) = kept[key]
        return (
            status,
            body,
            headers | ({"Age": int((fake.books.now - at).total_seconds())} if tells_age else {}),
        )

    return meddle


def losing_orders(fake, does=lambda: True):
    """Shopify's search ends a list of orders early, or leaves one out of a page."""

    def meddle(request):
        status, body, headers = answered(fake, request)
        page = isinstance(body, dict) and (body.get("data") or {}).get("orders")
        if page and "pageInfo" in page and page["nodes"] and does():
            if page["pageInfo"]["hasNextPage"]:
                page["pageInfo"]["hasNextPage"] = False
            else:
                del page["nodes"][0]
        return status, body, headers

    return meddle


def emptying(listed, does=lambda request: True):
    """One of Stripe's lists comes with nothing in it."""
    empty = 200, {"object": "list", "data": [], "has_more": False}, {}
    return lambda request: empty if request.path.endswith(listed) and does(request) else None
