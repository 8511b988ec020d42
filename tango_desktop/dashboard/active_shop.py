"""Which shop the dashboard shows, and whether it has changed."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import tango_core
from tango_core import TangoError
from tango_desktop.dashboard.workers import explained

if TYPE_CHECKING:
    from tango_core import Shop
    from tango_core.sales.models.status import Standing

ACTOR = "dashboard"


@dataclass(frozen=True)
class OpenShop:
    shop: "Shop" = field(compare=False)
    standing: "Standing"
    # What a running sync is doing. That alone is no reason to ask the shop anything again.
    syncing: str = field(default="", compare=False)


def open_followed(name: str | None, before: OpenShop | str) -> OpenShop | str:
    """The shop called `name`, or the active one, or else why it cannot be opened."""
    # Here, in a worker, since the first paint does not wait for them.
    from tango_core.shops import registry
    from tango_core.shops.attempts import progress_of

    try:
        # Opening also moves the demo on to a new day.
        shop = tango_core.open_shop(registry.resolve(name), actor=ACTOR)
        if isinstance(before, OpenShop) and before.shop.name == shop.name and (shop.path or shop.on_server):
            # It remembers its forecast.
            shop = before.shop
        standing = shop.standing()
        running = ((each.title, progress_of(shop.name, each.platform)) for each in standing.links)
        return OpenShop(shop, standing, next((f"{title}: {doing}" for title, doing in running if doing), ""))
    except TangoError as error:
        return explained(error)
