"""The platforms that a shop can be linked to: Tango's own, and those that other packages add."""

from importlib.metadata import entry_points

from tango_core.domain.errors import BadRequest
from tango_core.domain.links import Platform
from tango_core.domain.text import clip, some_of
from tango_core.sources import shopify, stripe, woocommerce

GROUP = "tango.sources"
_OWN: dict[str, Platform] = {each.PLATFORM.name: each.PLATFORM for each in (shopify, woocommerce, stripe)}


def platform_names() -> list[str]:
    return list(dict.fromkeys([*_OWN, *sorted(entry_points(group=GROUP).names)]))


def platform_named(name: str) -> Platform:
    """Only that one is loaded, so a broken package spoils no other."""
    name = name.strip().lower()
    if name in _OWN:
        return _OWN[name]
    for entry in entry_points(group=GROUP, name=name):
        try:
            platform = entry.load()
        except Exception as error:
            raise BadRequest(f"The source '{name}' cannot be loaded ({error}). Install it again.") from error
        if not isinstance(platform, Platform) or platform.name != name:
            raise BadRequest(f"The entry point '{name}' must be a `tango_core.Platform` of that name.")
        return platform
    raise BadRequest(
        f"There is no platform '{clip(name, 40)}'. Choose from: {some_of(platform_names(), 20)}."
    )
