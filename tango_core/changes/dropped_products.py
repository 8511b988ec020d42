"""Names the products that an import has taken out of the catalogue."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from tango_core.domain.text import counted, some_of
from tango_core.store.listings import ListingLoader
from tango_core.store.tables import products


def dropped_notes(connection: Connection, loaded: ListingLoader) -> Iterator[str]:
    dates = [at for _, at in loaded.catalogues]
    dropped = select(products.c.name).where(products.c.dropped_at.in_(dates)).order_by(products.c.id)
    if names := connection.scalars(dropped).all():
        gone = counted(len(names), "product")
        yield f"The catalogue no longer lists {gone}, of which only past sales count: {some_of(names)}."
