"""Links a shop to a platform, and unlinks it."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from tango_core.domain.advice import LINK
from tango_core.domain.errors import BadRequest, PlatformFault, TangoError
from tango_core.domain.links import Access, LinkedSource, Platform
from tango_core.domain.text import one_line, some_of
from tango_core.shop import Shop
from tango_core.shops import credentials, key_owners, link_secrets, registry
from tango_core.shops.access import open_shop
from tango_core.shops.attempts import forget_attempts
from tango_core.shops.imports import leave_the_demo_for, usual_target
from tango_core.shops.keyrings import forget_secret
from tango_core.shops.models import Linked
from tango_core.shops.new_shop import holding, new_shop
from tango_core.shops.settings import DEMO
from tango_core.sources.platforms import platform_named
from tango_core.sources.values import MISSHAPEN
from tango_core.store.links import Link


def link_shop(
    platform: str,
    url: str = "",
    *,
    shop: str | None = None,
    secrets: Mapping[str, str] | None = None,
    actor: str = "python",
) -> Linked:
    """Checks the credentials, and saves `secrets` in the keyring. Without them, the environment's are used.

    A `shop` that does not exist is made. `sync_shop` then fills it.
    """
    source_of = platform_named(platform)
    name = registry.spelling(shop) if shop else usual_target()
    url = address_for(source_of, url, name)
    if secrets is None:
        chosen = credentials.from_environment(source_of) or credentials.one_kind(source_of, {})
        key_owners.check_before_linking(source_of, url, chosen)
    else:
        chosen = credentials.one_kind(source_of, secrets)
    with talking_to(source_of, Access(url, chosen)) as source:
        account = source.account()
        source.check()
    link = Link(source_of.name, source_of.title, url, account.id, one_line(account.name))
    notes = list(source.log.notes)
    earlier = link_secrets.entries_of(name) if registry.find(name) else set()
    with holding(name), _target(name, actor) as target:
        # A link without its secrets would fail at every sync.
        target.add_link(link, lambda: credentials.save_secrets(source_of, link, chosen) if secrets else None)
    key_owners.remember(link.platform, link.url, chosen)
    link_secrets.note_entry(name, link)
    # Those of an address that it has left.
    link_secrets.forget_unused(each for each in earlier if each.startswith(f"{link.platform} "))
    if chosen and not secrets:
        forget_secret(credentials.entry_for(link))
        needed = " and ".join(map(source_of.variable, chosen))
        notes.append(f"Credentials from the environment are not saved, so every sync needs {needed}.")
    return Linked(
        shop=name, title=link.title, account=link.account_name, notes=notes + leave_the_demo_for(name)
    )


def address_for(platform: Platform, url: str, shop: str | None) -> str:
    """Linking again, as with new credentials, needs no address."""
    name = registry.find(shop or usual_target())
    if name and not url.strip():
        url = next((each.url for each in open_shop(name).links() if each.platform == platform.name), "")
    return platform.address(url)


def unlink_shop(platform: str | None = None, *, shop: str | None = None, actor: str = "python") -> Linked:
    """The data stays. The secrets go, unless another shop uses them."""
    target = open_shop(shop, actor=actor)
    links = links_of(target, platform)
    if len(links) > 1:
        raise BadRequest(f"Name the platform to unlink: {some_of(each.platform for each in links)}.")
    target.remove_link(link := links[0])
    forget_attempts(target.name, link.platform)
    key_owners.remember(link.platform, link.url)
    notes = [f"Tango keeps {kept}." for kept in link_secrets.forget_unused([credentials.entry_for(link)])]
    return Linked(shop=target.name, title=link.title, account=link.account_name, notes=notes)


def links_of(shop: Shop, platform: str | None = None) -> list[Link]:
    """At least one."""
    wanted = platform and platform.strip().lower()
    if links := [each for each in shop.links() if wanted in (None, each.platform)]:
        return links
    title = platform_named(wanted).title if wanted else "a platform"
    raise BadRequest(f"'{shop.name}' is not linked to {title}. {LINK} links it.")


def all_links() -> Iterator[tuple[str, Link]]:
    """With each one's shop. A shop that cannot be opened has none."""
    for name in registry.shop_names():
        if name != DEMO:
            with suppress(TangoError):
                yield from [(name, link) for link in open_shop(name).links()]


@contextmanager
def talking_to(platform: Platform, access: Access) -> Iterator[LinkedSource]:
    try:
        with closing(platform.connect(access)) as source:
            yield source
    except MISSHAPEN as error:
        # Only the kind of error, because its text can quote a reply, and a reply a secret.
        raise PlatformFault(
            f"{platform.title} answered in a form that Tango does not understand ({type(error).__name__}). "
            "Check the address, or update Tango."
        ) from error


@contextmanager
def _target(name: str, actor: str) -> Iterator[Shop]:
    if registry.find(name):
        yield open_shop(name, actor=actor)
        return
    with new_shop(name) as database:
        yield Shop(name, database, actor)
