"""Hands one product's facts to the copy writer."""

from tango_core.catalog.lookup import products_named
from tango_core.catalog.models import CopyQuery, ProductCopy, Wording
from tango_core.catalog.product_page import ProductFacts, write_copy
from tango_core.domain.money import from_micros
from tango_core.domain.text import some_of
from tango_core.store.snapshot import Snapshot


def draft_copy(snapshot: Snapshot, query: CopyQuery) -> ProductCopy:
    product, *others = sorted(products_named(snapshot, query.sku), key=lambda row: not row.listed)
    stated = {name: value for name, value in product._asdict().items() if name in ProductFacts._fields}
    # The last price an unlisted product sold at may have been one buyer's deal.
    price = from_micros(product.price) if product.listed else None
    stated.update(price=price, currency=snapshot.currency)
    draft = write_copy(ProductFacts(**stated))
    shared = [
        f"'{query.sku}' also fits other products. For one of them, give its id as `sku`: "
        f"{', '.join(row.key for row in others[:5])} ({some_of(row.name for row in others)})."
    ]
    return ProductCopy(
        **snapshot.header(shared if others else [], draft.notes),
        sku=product.sku,
        product_id=product.key,
        wording=Wording(
            headline=draft.headline,
            short_description=draft.short_description,
            long_description=draft.long_description,
            bullet_points=draft.bullet_points,
        ),
        seo_tags=draft.seo_tags,
        seo_title=draft.seo_title,
        meta_description=draft.meta_description,
    )
