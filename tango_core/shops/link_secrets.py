"""Which secrets a link is synced with, and when the keyring forgets them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tango_core.domain.advice import LINK
from tango_core.domain.errors import AccessRefused, TangoError
from tango_core.domain.links import Platform
from tango_core.shops import credentials, key_owners, locations, registry, servers
from tango_core.shops.access import open_shop
from tango_core.shops.attempts import sync_folder
from tango_core.shops.credentials import Secrets, entry_for
from tango_core.shops.keyrings import KeyringLocked, forget_secret
from tango_core.shops.settings import DEMO
from tango_core.store.links import Link


def secrets_for(platform: Platform, link: Link) -> Secrets:
    """The link's own come first, since the environment's may be another shop's."""
    try:
        if (saved := credentials.saved_secrets(link)) is not None:
            return saved
    except KeyringLocked:
        if credentials.from_environment(platform) is None:
            raise
    if (secrets := credentials.from_environment(platform)) is None:
        raise AccessRefused(
            f"No credentials are saved for {link.account_name}. Run {LINK.of(platform.name)} "
            f"again, or set {credentials.variables_of(platform)}."
        )
    key_owners.check_before_syncing(platform, link.url, secrets, lambda: not any(_rivals(link, secrets)))
    return secrets


def links_in(shop: str) -> list[Link] | None:
    """None if the shop cannot be opened. Only one on a server is upgraded for this."""
    with suppress(TangoError):
        return [] if shop == DEMO else open_shop(shop, read_only=not servers.address_of(shop)).links()
    return None


def entries_of(shop: str) -> set[str]:
    """All that the keyring may hold for it, also if it is damaged, or restored to before a link."""
    entries = set(map(entry_for, links_in(shop) or ()))
    with suppress(OSError):
        entries.update(_entries_file(shop).read_text("utf-8").splitlines())
    return entries


def note_entry(shop: str, link: Link) -> None:
    with locations.folder_faults():
        locations.write_whole(_entries_file(shop), "\n".join(entries_of(shop) | {entry_for(link)}).encode())


def forget_unused(entries: Iterable[str]) -> list[str]:
    """Returns a phrase for each that stays."""
    kept = []
    for entry in sorted(entries):
        if user := next((shop for shop in registry.shop_names() if _uses(shop, entry)), None):
            kept.append(f"any saved credentials for {entry.split()[1]}, since '{user}' is linked there too")
        elif not forget_secret(entry):
            kept.append(f"the entry '{entry}' in the keyring, which is locked")
    return kept


def _uses(shop: str, entry: str) -> bool:
    links = links_in(shop)
    return entry in (entries_of(shop) if links is None else map(entry_for, links))


def _rivals(link: Link, secrets: Secrets) -> Iterator[Link]:
    """The links to other addresses that `secrets` could be for."""
    for shop in registry.shop_names():
        for other in links_in(shop) or ():
            if other.platform == link.platform and other.url != link.url:
                try:
                    if credentials.saved_secrets(other) in (None, secrets):
                        yield other
                except KeyringLocked:
                    yield other


def _entries_file(shop: str) -> Path:
    return sync_folder(shop) / "keyring-entries.txt"
