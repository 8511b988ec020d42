"""Reads orders whole: with every line, their refunds, and what holds them up."""

from collections.abc import Callable, Iterable, Iterator
from datetime import tzinfo
from itertools import chain

from tango_core.domain.records import Order
from tango_core.sources.shopify import queries
from tango_core.sources.shopify.client import Client, Node
from tango_core.sources.shopify.records import has_pending_refund, is_waiting, number_in, order_from
from tango_core.sources.shopify.search import in_turn, term
from tango_core.sources.values import reading

HOLD_SCOPES = {"read_merchant_managed_fulfillment_orders", "read_third_party_fulfillment_orders"}


class Orders:
    def __init__(self, client: Client, scopes: set[str], zone: tzinfo, refunding: Iterable[str]) -> None:
        self._client, self._zone = client, zone
        self._with_customer = "read_customers" in scopes
        self._allowed: Callable[[str], str] = (
            str if "read_locations" in scopes else queries.without_location_names
        )
        self.with_holds = bool(scopes & HOLD_SCOPES)
        # Orders whose refund has not gone through yet. It may do so without the order counting as changed.
        self.refunding = set(refunding)

    def changed(self, since: str | None) -> Iterator[tuple[list[Order], str]]:
        """Each page, with the time up to which all changes have now been read."""
        query = self._allowed(queries.orders(self._with_customer))
        search = term("updated_at", ">=", since) if since else ""
        for page in in_turn(
            self._client, query, "orders", search, lambda last: term("updated_at", ">=", last["updatedAt"])
        ):
            if page:
                yield self._whole(page), page[-1]["updatedAt"]

    def again(self, numbers: Iterable[str]) -> Iterator[tuple[str, Order | None]]:
        """None for one that has been deleted, or has become too old to see."""
        ids = [f"gid://shopify/Order/{number}" for number in sorted(numbers)]
        self.refunding.difference_update(map(number_in, ids))
        for part in self._client.nodes(self._allowed(queries.orders_by_id(self._with_customer)), ids):
            found = {order.source_id: order for order in self._whole([node for _, node in part if node])}
            yield from ((number_in(gid), found.get(number_in(gid))) for gid, _ in part)

    def numbers(self) -> set[str]:
        pages = in_turn(
            self._client,
            queries.ORDER_IDS,
            "orders",
            "",
            lambda last: term("created_at", ">=", last["createdAt"]),
        )
        return {number_in(each["id"]) for each in chain.from_iterable(pages)}

    def _whole(self, nodes: list[Node]) -> list[Order]:
        refunds = self._details(queries.REFUNDS, [each["id"] for node in nodes for each in node["refunds"]])
        for refund in refunds.values():
            self._unpage(refund, "Refund", "refundLineItems", "refundShippingLines", "transactions")
        for node in nodes:
            self._unpage(node, "Order", "lineItems", "shippingLines")
            node["refunds"] = [refunds[each["id"]] for each in node["refunds"] if each["id"] in refunds]
            (self.refunding.add if has_pending_refund(node) else self.refunding.discard)(
                number_in(node["id"])
            )
        waiting = {node["id"]: node for node in nodes if self.with_holds and is_waiting(node)}
        for gid, holds in self._details(queries.HOLDS, list(waiting)).items():
            self._unpage(holds, "Order", "fulfillmentOrders")
            waiting[gid] |= holds
        return list(map(self._order, nodes))

    def _order(self, node: Node) -> Order:
        with reading(f"order {node['name']}"):
            return order_from(node, self._zone)

    def _details(self, query: str, ids: list[str]) -> dict[str, Node]:
        return {gid: node for gid, node in chain.from_iterable(self._client.nodes(query, ids)) if node}

    def _unpage(self, node: Node, kind: str, *fields: str) -> None:
        for field in fields:
            node[field] = self._client.whole(node, field, queries.more_of(kind, field))
