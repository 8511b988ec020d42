"""Lists, adds, copies and renames shops, and invents large ones."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

from tango_core.changes.demo import DEMO_SIZE, fill_demo
from tango_core.domain.addresses import DatabaseAddress, database_address, is_address
from tango_core.domain.errors import BadRequest, NotAllowed, TangoError
from tango_core.domain.text import caseless
from tango_core.shops import key_owners, locations, registry, servers
from tango_core.shops.access import open_database, open_shop
from tango_core.shops.backups import set_workspace_aside
from tango_core.shops.databases import database_at, provide_tables, wait_for_writers
from tango_core.shops.leftovers import clear_leftovers
from tango_core.shops.link_secrets import links_in
from tango_core.shops.models import ListedShop, ShopList
from tango_core.shops.new_shop import holding, new_shop
from tango_core.shops.settings import DEMO, change_settings, read_settings
from tango_core.shops.workspace_copies import replacing_workspace, workspace_if_sound, workspace_of
from tango_core.store import schema
from tango_core.store.database import LONG_WAIT_SECONDS, Database
from tango_core.store.files import copy_over
from tango_core.store.journal import changing
from tango_core.store.loader import Progress


def list_shops() -> ShopList:
    active = registry.chosen_name()
    return ShopList(active=active, shops=[_listed(name, name == active) for name in registry.shop_names()])


def _listed(name: str, active: bool) -> ListedShop:
    try:
        status = (shop := open_shop(name)).status()
    except TangoError as error:
        return ListedShop(name=name, active=active, problem=str(error))
    facts = status.model_dump(include={"kind", "currency", "as_of", "orders", "products"})
    return ListedShop(name=name, active=active, on_server=shop.on_server, links=status.links, **facts)


def add_shop(name: str | None, url: str) -> str:
    """One on PostgreSQL. An empty database becomes an empty shop. Adding one again renews its password."""
    address = database_address(url)
    known = registry.find(name or address.name)
    if known and servers.is_same(earlier := servers.address_of(known), address):
        with holding(known):
            provide_tables(database_at(address))
            servers.save_address(locations.private_dir("shops", known), address)
            if earlier:
                servers.forget_password(earlier)
        return known
    name = registry.unused_name(name or address.name)
    with holding(name), new_shop(registry.unused_name(name), address):
        pass
    _distrust_links(name)
    return name


def copy_shop(source: str | None, name: str | None, sandbox: bool = False, actor: str = "python") -> str:
    """Either may be a database's address. The target is a new shop, or one on PostgreSQL that is empty."""
    address = database_address(source) if source and is_address(source) else None
    if address:
        original = database_at(address, read_only=True)
        source, workspace = address.name, workspace_of(_name_at(address), original)
        with original.reading() as connection:
            if not schema.has_tables(connection) or schema.stored_version(connection) < schema.VERSION:
                raise BadRequest(
                    "That database holds no shop of this Tango's. `tango shop add` upgrades an older one."
                )
    else:
        original = open_database(source := registry.resolve(source))
        workspace = workspace_of(source, original)
    place = database_address(name) if name and is_address(name) else None
    name = _name_at(place) if place else name or f"{source}-{'sandbox' if sandbox else 'copy'}"
    # The workspace is committed last, so that a copy which fails leaves none.
    with ExitStack() as last, _to_fill(name, place) as (name, database):
        if not database.on_server:
            set_workspace_aside(name)
        last.enter_context(replacing_workspace(name, database, workspace if workspace.users else None))
        copy_over(original, database, lambda: _refuse_unless_empty(name, database))
        with database.writing() as connection, changing(connection, "copy", actor) as change:
            if sandbox:
                schema.make_sandbox(connection)
            change.summary = f"Copied from {source}"
    if address:
        _distrust_links(name)
    return name


def _distrust_links(name: str) -> None:
    """They come from elsewhere, so the environment's credentials need not be theirs."""
    for link in links_in(name) or ():
        key_owners.remember(link.platform, link.url)


def _name_at(address: DatabaseAddress) -> str:
    known = (name for name in registry.shop_names() if servers.is_same(servers.address_of(name), address))
    return next(known, f"{address.name}-postgresql" if registry.find(address.name) else address.name)


@contextmanager
def _to_fill(name: str, address: DatabaseAddress | None = None) -> Iterator[tuple[str, Database]]:
    known = registry.find(name)
    if known and (place := servers.address_of(known)) and servers.is_same(address or place, place):
        yield known, open_database(known)
        return
    name = registry.unused_name(name)
    with holding(name), new_shop(registry.unused_name(name), address) as database:
        yield name, database


def _refuse_unless_empty(name: str, database: Database) -> None:
    if database.on_server:
        workspace = workspace_if_sound(name, database)
        with database.reading() as connection:
            if not schema.is_empty(connection) or (workspace and workspace.users):
                raise BadRequest(
                    "There is already a shop in that database. Use another, or add `?schema=NAME` to the URL."
                )


def rename_shop(old: str, new: str) -> str:
    old = registry.resolve(old)
    if old == DEMO:
        raise NotAllowed("The demo keeps its name. `tango shop copy demo NAME` makes a copy with another.")
    servers.refuse_the_environments(old)
    new = registry.usable_name(new) if caseless(old) == caseless(new) else registry.unused_name(new)
    clear_leftovers()
    with holding(new):
        if not servers.address_of(old):
            wait_for_writers(locations.shop_file(old))
        locations.shop_file(old).parent.rename(locations.shop_file(new).parent)
        if read_settings().active_shop == old:
            change_settings(active_shop=new)
        if caseless(old) != caseless(new):
            set_workspace_aside(new)
        if locations.workspace_dir(old).exists():
            locations.workspace_dir(old).rename(locations.workspace_dir(new))
        # What is hidden is a backup that is still being written.
        for backup in list(locations.backups_dir(old).glob("[!.]*")):
            backup.rename(locations.private_dir("backups", new) / backup.name)
    return new


def invent_shop(size: dict[str, int], name: str | None = None, progress: Progress | None = None) -> str:
    """Makes a sandbox of demo data the active shop. `size` holds `DemoSource`'s arguments."""
    size = DEMO_SIZE | size
    fixed = servers.shop_of_the_environment()
    name = registry.spelling(name or fixed or "-".join([DEMO, *map(str, size.values())]))
    if name == DEMO:
        raise BadRequest("The shop 'demo' keeps its size. Choose another name with `--shop`.")
    with (
        holding(name),
        nullcontext(open_database(name)) if registry.find(name) else new_shop(name) as database,
        database.writing(LONG_WAIT_SECONDS) as connection,
    ):
        demo = schema.stored_state(connection).demo
        if schema.is_empty(connection):
            schema.make_sandbox(connection)
            fill_demo(connection, size, progress)
        elif demo is None or demo["size"] != size:
            raise BadRequest(f"There is already a shop called '{name}'. Choose another with `--shop`.")
    return name if fixed else registry.use_shop(name)
