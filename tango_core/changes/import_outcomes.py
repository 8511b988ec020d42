"""What an import did to the shop. A row that is new to its kind of file may be of something long known."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, func, select

from tango_core.changes.models import Outcomes, ProductFact
from tango_core.domain.assembled import Assembled
from tango_core.store.bulk import next_id
from tango_core.store.duplicates import DUPLICATE
from tango_core.store.product_arrays import read_arrays
from tango_core.store.tables import costs, customer_countries, listings, orders, products

_COLUMNS: dict[ProductFact, tuple[str, ...]] = {
    "cost": ("cost", "cost_history"),
    "stock": ("stock", "stock_by_location", "stock_at_amazon", "incoming"),
    "price": ("price",),
    "terms": ("supplier", "lead_time_days", "case_pack", "min_order"),
    "details": (
        *("name", "sku", "category", "vendor", "status", "kind", "listed", "published"),
        *("options", "tags", "description", "size", "color", "style"),
    ),
}
_COMPARED = select(
    products.c.id, products.c.key, *(products.c[x] for each in _COLUMNS.values() for x in each)
)


class ProductOutcomes(NamedTuple):
    counts: Outcomes
    changes: dict[ProductFact, int]
    unmatched: int


class ShopBefore:
    """Made before the import, and asked after it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._products = _products(connection)
        self._keys = {row["id"]: key for key, row in self._products.items()}
        self._product_of_item: list[int] = (
            read_arrays(connection).product_of_item.tolist() if self._products else []
        )
        self._first_listing, self._first_cost = next_id(connection, listings), next_id(connection, costs)
        self._duplicates, self._customers = _duplicates(connection), _customers(connection)

    def knew_as(self, key: str, kind: str) -> bool:
        return key in self._products and self._products[key]["kind"] == kind

    def products(self, assembled: Iterable[Assembled], read: Collection[int]) -> ProductOutcomes:
        """Of the products that the listings `read` speak of."""
        now = _products(self._connection) if read else {}
        outcomes, changes = Counter[str](), Counter[ProductFact]()
        for product in assembled:
            if not any(each.id in read for each in product.listings):
                continue
            if earlier := self._earlier(product):
                facts = list(_differences(earlier, now[product.key]))
            elif any(each.id < self._first_listing for each in product.listings):
                # It was renamed.
                facts = ["details"]
            else:
                is_stray = self._products and not product.sold and (product.ambiguous or not product.listed)
                outcomes["unmatched" if is_stray else "new"] += 1
                continue
            outcomes["updated" if facts else "unchanged"] += 1
            changes.update(facts)
        in_order = {fact: changes[fact] for fact in _COLUMNS if changes[fact]}
        return ProductOutcomes(Outcomes.of(outcomes), in_order, outcomes["unmatched"])

    def joined_orders(self) -> int:
        return max(_duplicates(self._connection) - self._duplicates, 0)

    def new_customers(self) -> int:
        return max(_customers(self._connection) - self._customers, 0)

    def costs_without_order(self) -> int:
        astray = costs.c.id >= self._first_cost, costs.c.lookup != "", costs.c.order_id == 0
        return self._connection.scalar(select(func.count()).where(*astray)) or 0

    def _earlier(self, product: Assembled) -> RowMapping | None:
        """One that was only seen on orders gets another key once it is listed."""
        sold = (each.id for each in product.sold if each.id < len(self._product_of_item))
        keys = [product.key, *(self._keys.get(self._product_of_item[item]) for item in sold)]
        return next((self._products[key] for key in keys if key in self._products), None)


def _products(connection: Connection) -> dict[Any, RowMapping]:
    return {row["key"]: row for row in connection.execute(_COMPARED).mappings()}


def _differences(earlier: RowMapping, now: RowMapping) -> Iterator[ProductFact]:
    return (fact for fact, names in _COLUMNS.items() if any(earlier[name] != now[name] for name in names))


def _duplicates(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(orders.c.status == DUPLICATE)) or 0


def _customers(connection: Connection) -> int:
    return sum(count for _, count in connection.execute(select(customer_countries)))
