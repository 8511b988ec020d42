"""What the merchant has not been told yet. Kept on disk, so that a restart repeats nothing."""

from contextlib import suppress

from pydantic import Field

from tango_core.domain.replies import Model
from tango_core.domain.text import counted, one_line, some_of
from tango_core.shops import locations
from tango_desktop.tray.glance import Glance, ShopGlance
from tango_desktop.tray.message import Message

_FILE = "tray.json"


class _Told(Model):
    well_stocked: dict[str, set[str]] = Field(default_factory=dict, description="Product ids by shop.")
    looked_at: dict[str, set[str]] = Field(default_factory=dict)
    stuck: dict[str, set[str]] = Field(default_factory=dict, description="Order ids by shop.")
    stuck_seen: dict[str, set[str]] = Field(default_factory=dict)
    dropped_by: set[str] = Field(default_factory=set)


class News:
    def __init__(self) -> None:
        self._told = _Told()
        with suppress(OSError, ValueError):
            self._told = _Told.model_validate_json((locations.data_dir() / _FILE).read_bytes())

    def since_last_time(self, glance: Glance) -> list[Message]:
        before = self._told.model_copy(deep=True)
        messages = (
            [] if glance.shop.problem else self._newly_low(glance.shop) + self._newly_stuck(glance.shop)
        )
        broken = [client for client in glance.clients if client.needs_attention]
        messages += [
            Message(f"{client.title} is no longer connected", client.problem)
            for client in broken
            if client.name not in before.dropped_by
        ]
        self._told.dropped_by = {client.name for client in broken}
        if self._told != before:
            self._save()
        return messages

    def needs_attention(self, glance: Glance) -> bool:
        """Most shops always have something low, so a list counts only until it has been opened."""
        unseen = _low_ids(glance.shop) - self._told.looked_at.get(glance.shop.name, set())
        unseen |= _unescalated(glance.shop) - self._told.stuck_seen.get(glance.shop.name, set())
        problem = (
            glance.shop.problem or glance.folder.problem or any(each.fault for each in glance.shop.syncs)
        )
        return bool(
            unseen or problem or glance.folder.questions or any(c.needs_attention for c in glance.clients)
        )

    def mark_looked_at(self, shop: ShopGlance) -> None:
        self._told.looked_at[shop.name] = _low_ids(shop)
        self._save()

    def mark_stuck_seen(self, shop: ShopGlance) -> None:
        self._told.stuck_seen[shop.name] = _unescalated(shop)
        self._save()

    def _newly_stuck(self, shop: ShopGlance) -> list[Message]:
        if not shop.stuck_is_known:
            # What the first file with statuses shows was stuck already.
            self._told.stuck.pop(shop.name, None)
            return []
        stuck = {order.id for order in shop.stuck}
        known = self._told.stuck.get(shop.name, stuck)
        self._told.stuck[shop.name] = stuck
        self._told.stuck_seen.get(shop.name, set()).intersection_update(stuck)
        names = [one_line(order.id) for order in shop.stuck if order.id not in known]
        heading = f"{counted(len(names), 'order')} got stuck in {shop.name}"
        return [Message(heading, some_of(names, shown=3))] if names else []

    def _newly_low(self, shop: ShopGlance) -> list[Message]:
        low = _low_ids(shop)
        # A product that is low when it is first counted did not run low.
        had_enough = self._told.well_stocked.get(shop.name, set())
        self._told.well_stocked[shop.name] = set(shop.counted) - low
        self._told.looked_at.get(shop.name, set()).intersection_update(low)
        names = [one_line(product.name) for product in shop.low if product.id in had_enough]
        heading = f"{counted(len(names), 'product')} ran low in {shop.name}"
        return [Message(heading, some_of(names, shown=3))] if names else []

    def _save(self) -> None:
        # On a full disk the worst outcome is one notification too many.
        with suppress(OSError):
            locations.write_whole(locations.private_dir() / _FILE, self._told.model_dump_json().encode())


def _low_ids(shop: ShopGlance) -> set[str]:
    return {product.id for product in shop.low}


def _unescalated(shop: ShopGlance) -> set[str]:
    return {order.id for order in shop.stuck if not order.escalated}
