"""Puts a view's scripts, styles and data into one page, which loads nothing else."""

import json
from importlib.resources import files
from typing import Any, get_args

from pydantic.alias_generators import to_camel

from tango_core import __version__
from tango_core.domain.calendar import PeriodName
from tango_core.domain.fields import DIMENSIONS, PROFIT_MEASURES, PUBLIC_MEASURES
from tango_core.domain.money import UNUSUAL_DIGITS
from tango_desktop.views import VIEWS

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{styles}</style>
</head>
<body>
<noscript>Open this page in a web browser, with JavaScript on, to see its figures.</noscript>
<script type="application/json" id="setup">{setup}</script>
{scripts}
</body>
</html>
"""
_NO_NETWORK = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; base-uri 'none'"


def chat_page(tool: str, may_order: bool) -> str:
    """The host gives it the reply."""
    return _page(tool, {"mayOrder": may_order}, _bundled("bridge.js"), _bundled("views.js"))


def saved_page(tool: str, arguments: dict[str, Any], reply: Any) -> str:
    """It is passed on without Tango, so it carries its libraries' licences."""
    licences = _bundled("views.licences.txt").replace("*/", "* /")
    setup = {"mayOrder": False, "saved": {"args": arguments, "reply": reply}}
    return _page(tool, setup, f"{_bundled('views.js')}/*\n{licences}*/")


def _page(tool: str, setup: dict[str, Any], *scripts: str) -> str:
    setup = {"tool": tool, "title": VIEWS[tool], "version": __version__, **_vocabulary(), **setup}
    return _PAGE.format(
        policy=_NO_NETWORK,
        title=VIEWS[tool],
        styles=_bundled("views.css"),
        # With no `<`, a shop's text cannot end the element.
        setup=json.dumps(setup, separators=(",", ":")).replace("<", r"\u003c"),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )


def _vocabulary() -> dict[str, Any]:
    """So that a new measure or dimension needs no new bundle."""
    return {
        "measures": {
            to_camel(name): {"name": name, "title": each.title, "type": each.type}
            for name, each in (PUBLIC_MEASURES | PROFIT_MEASURES).items()
        },
        "dimensions": {
            name: {"title": each.title, "isPeriod": each.of == "period", "keys": each.keys}
            for name, each in DIMENSIONS.items()
        },
        "periods": get_args(PeriodName),
        "digits": UNUSUAL_DIGITS,
    }


def _bundled(name: str) -> str:
    return (files(__package__) / "bundles" / name).read_text("utf-8")
