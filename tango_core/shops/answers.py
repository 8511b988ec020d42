"""What the merchant has said about a shop's files, by header. It is kept and undone with its import."""

from contextlib import suppress

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection

from tango_core.domain.errors import ShopDamaged, ShopTooNew, ShopUnreachable
from tango_core.shops.databases import database_of
from tango_core.shops.mappings import changed_mappings
from tango_core.shops.settings import DEMO
from tango_core.sources.files.options import Answers, ReadOptions
from tango_core.store.journal import Change
from tango_core.store.schema import table_names
from tango_core.store.shop_settings import ANSWERS, MAPPED, read_setting, remember_setting
from tango_core.store.tables import shop_settings

_BY_HEADER = TypeAdapter(dict[str, Answers])


def remembered_answers(shop: str) -> dict[str, Answers]:
    """It upgrades nothing, for a preview's sake. A shop's faults are left for the import to tell."""
    if shop == DEMO:
        return {}
    with (
        suppress(ShopDamaged, ShopTooNew, ShopUnreachable),
        database_of(shop, read_only=True).reading() as connection,
    ):
        if shop_settings.name in table_names(connection):
            return _stored(connection)
    return {}


def remember_answers(options: ReadOptions, change: Change) -> None:
    """Once the files have been read."""
    earlier = _stored(change.connection)
    given = {mark: earlier.get(mark, Answers()).updated(new) for mark, new in options.answers.items()}
    if (answers := earlier | given) != earlier:
        remember_setting(change, ANSWERS, _BY_HEADER.dump_python(answers, exclude_defaults=True))
    if changed := changed_mappings(options.remembered, options.learned):
        remember_setting(change, MAPPED, changed)


def _stored(connection: Connection) -> dict[str, Answers]:
    try:
        return _BY_HEADER.validate_python(read_setting(connection, ANSWERS) or {})
    except ValidationError:
        # Without them a file asks again.
        return {}
