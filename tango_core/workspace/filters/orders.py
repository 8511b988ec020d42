"""The orders as a table."""

from functools import cached_property

import numpy as np

from tango_core.accounts.coded import Numbers
from tango_core.store.tables import orders
from tango_core.workspace.filters.sales_table import SALES, SalesTable, dimensions
from tango_core.workspace.filters.shop_table import typed
from tango_core.workspace.filters.table import Column


class Orders(SalesTable):
    name = "orders"
    description = (
        "Every document, also cancelled and test orders and credit notes. `counted` is false for those."
    )
    fields = (
        typed("text", "order_id")
        | typed("date", "date")
        | typed("boolean", "counted")
        | typed("text", "status payment_status platform currency customer_id customer email")
        | dimensions("order")
        | typed("number", "line_count")
        | SALES
        | typed("money", "order_total")
    )
    usual_columns = ("order_id", "date", "status", "customer", "country", "units", "net_sales", "total_sales")
    by_line, all_rows, counted_rows = False, "documents", "orders"

    @property
    def size(self) -> int:
        return self._snapshot.extent.documents

    @cached_property
    def _owners(self) -> Numbers:
        return np.flatnonzero(self.read("documents")).take(self._order)

    def _load(self, field: str) -> Column:
        if field == "line_count":
            return Column("number", self._of_order(self.read("line_rows") * self.read("documents")))
        if field == "order_total":
            total = self.money(np.fromiter(self._stored(orders.c.total), np.float64)).take(self._order)
            return total.only(self._in_currency() & (self.read("is_unpriced") == 0))
        return super()._load(field)
