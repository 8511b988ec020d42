"""Reads orders whole: with every line, their refunds, and what holds them up."""

from collections.abc import Callable, Iterable, Iterator
from datetime import tzinfo
from itertools import chain, islice

from tango_core.domain.errors import PlatformFault
from tango_core.domain.links import Fact
from tango_core.sources.shopify import queries
from tango_core.sources.shopify.client import MAX_PAGE, Client, Node
from tango_core.sources.shopify.exports import Exports
from tango_core.sources.shopify.records import (
    adds_up,
    fees_of,
    has_pending_refund,
    is_waiting,
    number_in,
    order_from,
)
from tango_core.sources.shopify.search import in_turn, term
from tango_core.sources.values import reading

HOLD_SCOPES = {"read_merchant_managed_fulfillment_orders", "read_third_party_fulfillment_orders"}
# Each order and its fees, by its id.
Page = dict[str, list[Fact]]


class Orders:
    def __init__(self, client: Client, scopes: set[str], zone: tzinfo, refunding: Iterable[str]) -> None:
        self._client, self._zone = client, zone
        self._unasked = set[str]() if "read_customers" in scopes else {"customer"}
        self._allowed: Callable[[str], str] = (
            str if "read_locations" in scopes else queries.without_location_names
        )
        self.with_holds = bool(scopes & HOLD_SCOPES)
        # Orders whose refund has not gone through yet. It may do so without the order counting as changed.
        self.refunding = set(refunding)

    def count(self, search: str) -> int:
        return int(self._client.ask(queries.ORDER_COUNT, query=search or None)["ordersCount"]["count"])

    def last_change(self) -> str | None:
        latest = self._client.ask(queries.latest_orders(self._unasked))["orders"]["nodes"]
        return max((str(each["updatedAt"]) for each in latest), default=None)

    def start_export(self, search: str) -> str:
        """After `last_change`, which finds out what Shopify withholds."""
        query = queries.exported_orders(self._unasked | self._client.withheld, self.with_holds, search)
        return Exports(self._client).start(self._allowed(query))

    def exported(self, export_id: str, done: int) -> Iterator[tuple[Page, int]]:
        """Each page, with how many orders have now been read."""
        records = Exports(self._client).records(export_id, done)
        while nodes := list(islice(records, MAX_PAGE)):
            for node in nodes:
                node["shippingLines"] = [node["shippingLine"]] if node["shippingLine"] else []
                node.setdefault("lineItems", [])
            # Such as those with several shipping lines, of which an export has one.
            others = {number_in(node["id"]) for node in nodes if not adds_up(node)}
            page = self._whole([node for node in nodes if number_in(node["id"]) not in others])
            done += len(nodes)
            yield page | {number: facts for number, facts in self.again(others) if facts}, done

    def changed(self, since: str | None) -> Iterator[tuple[Page, str]]:
        """Each page, with the time up to which all changes have now been read."""
        query = self._allowed(queries.orders(self._unasked))
        search = term("updated_at", ">=", since) if since else ""
        for page in in_turn(
            self._client, query, "orders", search, lambda last: term("updated_at", ">=", last["updatedAt"])
        ):
            if page:
                yield self._whole(self._unpaged(page)), page[-1]["updatedAt"]

    def again(self, numbers: Iterable[str]) -> Iterator[tuple[str, list[Fact]]]:
        """Nothing for one that has been deleted, or has become too old to see."""
        ids = [f"gid://shopify/Order/{number}" for number in sorted(numbers)]
        self.refunding.difference_update(map(number_in, ids))
        for part in self._client.nodes(self._allowed(queries.orders_by_id(self._unasked)), ids):
            found = self._whole(self._unpaged([node for _, node in part if node]))
            yield from ((number_in(gid), found.get(number_in(gid), [])) for gid, _ in part)

    def numbers(self, search: str) -> set[str]:
        def onward(last: Node) -> str:
            return f"{search} {term('created_at', '>=', last['createdAt'])}".strip()

        pages = in_turn(self._client, queries.ORDER_IDS, "orders", search, onward)
        return {number_in(each["id"]) for each in chain.from_iterable(pages)}

    def _unpaged(self, nodes: list[Node]) -> list[Node]:
        for node in nodes:
            self._unpage(node, "Order", "lineItems", "shippingLines")
        waiting = {node["id"]: node for node in nodes if self.with_holds and is_waiting(node)}
        for gid, holds in self._details(self._allowed(queries.HOLDS), list(waiting)).items():
            self._unpage(holds, "Order", "fulfillmentOrders")
            waiting[gid] |= holds
        return nodes

    def _whole(self, nodes: list[Node]) -> Page:
        refunds = self._details(queries.REFUNDS, [each["id"] for node in nodes for each in node["refunds"]])
        for refund in refunds.values():
            self._unpage(refund, "Refund", "refundLineItems", "refundShippingLines", "transactions")
        page: Page = {}
        for node in nodes:
            if any(each["id"] not in refunds for each in node["refunds"]):
                # A refund goes only with its order.
                if self._details(queries.ORDER_EXISTS, [node["id"]]):
                    raise PlatformFault(f"Shopify does not send a refund of order {number_in(node['id'])}.")
                continue
            node["refunds"] = [refunds[each["id"]] for each in node["refunds"]]
            with reading(f"order {node['name']}"):
                order = order_from(node, self._zone)
                page[order.source_id] = [order, fees_of(node, order)]
            (self.refunding.add if has_pending_refund(node) else self.refunding.discard)(order.source_id)
        return page

    def _details(self, query: str, ids: list[str]) -> dict[str, Node]:
        return {gid: node for gid, node in chain.from_iterable(self._client.nodes(query, ids)) if node}

    def _unpage(self, node: Node, kind: str, *fields: str) -> None:
        for field in fields:
            node[field] = self._client.whole(node, field, self._allowed(queries.more_of(kind, field)))
