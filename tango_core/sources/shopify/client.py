"""Sends queries within Shopify's cost limits, and keeps the access token fresh."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tango_core.domain.advice import LINK
from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Access, SyncLog
from tango_core.sources.web import LONGEST_PAUSE, PAUSES, Answer, Web

API_VERSION = "2026-10"
MAX_PAGE = 250
Node = dict[str, Any]

_MOST_THROTTLES = 20
_RENEW_EARLY_SECONDS = 300
# Shopify may withhold these and answer the rest.
_PERSONAL = {"email", "customer", "billingAddress", "shippingAddress"}
_NO_PERSONAL_DATA = (
    "Shopify withholds some customer details from the app, so customer figures may be incomplete. "
    "Switch on name and email under its protected customer data, then run `tango sync --full`."
)
_MEANINGS = {
    402: "the store is frozen until its bill is paid",
    403: "the store is blocked, and only Shopify's support can open it again",
    404: "there is no store at that address",
    423: "the store is locked",
}


class Rejected(PlatformFault):
    """Shopify answered, but not this query."""


class _TooCostly(Exception):
    def __init__(self, allowed_share: float) -> None:
        self.allowed_share = allowed_share


class Client:
    def __init__(self, access: Access, log: SyncLog) -> None:
        self.web = Web(access, "Shopify", log)
        self._access, self._log, self.wait = access, log, access.wait
        # The fields of personal data that it has denied.
        self.withheld: set[str] = set()
        self._token, self._renew_at = access.secrets.get("token", ""), float("inf")
        # Shopify does not publish how it prices a query, so both are learnt from its replies.
        self._sizes: dict[str, int] = {}
        self._costs: dict[str, float] = {}
        self._bucket: tuple[float, float, float] | None = None

    def ask(self, query: str, /, **variables: Any) -> Node:
        return self._fitted(query, lambda _: variables, 1)

    def pages(
        self, query: str, /, *path: str, after: str | None = None, **variables: Any
    ) -> Iterator[list[Node]]:
        """`path` leads to a connection that takes `$first` and `$after`. Its parent may have gone."""
        passed, pauses = {after}, iter(PAUSES)
        while True:
            page = variables | {"after": after}
            found = self._fitted(query, lambda size: page | {"first": size}, MAX_PAGE)  # noqa: B023
            for step in path:
                found = found and found.get(step)  # type: ignore[assignment]
            if not found:
                return
            if found["pageInfo"]["hasNextPage"] and found["pageInfo"]["endCursor"] in passed:
                self.web.wait_out_repeat(pauses)
                continue
            yield found["nodes"]
            if not found["pageInfo"]["hasNextPage"]:
                return
            passed.add(after := found["pageInfo"]["endCursor"])
            pauses = iter(PAUSES)

    def nodes(self, query: str, ids: Sequence[str]) -> Iterator[list[tuple[str, Node | None]]]:
        """A query for `nodes(ids: $ids)`, in as many parts as it takes. What has gone is None."""
        while ids:
            found = self._fitted(query, lambda size: {"ids": ids[:size]}, min(len(ids), MAX_PAGE))["nodes"]  # noqa: B023
            if not found or any(each and each["id"] != gid for gid, each in zip(ids, found, strict=False)):
                raise PlatformFault("Shopify did not answer for the records that were asked for.")
            yield list(zip(ids, found, strict=False))
            ids = ids[len(found) :]

    def whole(self, parent: Node, field: str, query: str) -> list[Node]:
        """A nested connection, with the pages that did not fit in its parent's query."""
        nodes, page = list(parent[field]["nodes"]), parent[field]["pageInfo"]
        if page["hasNextPage"]:
            for more in self.pages(query, "node", field, after=page["endCursor"], id=parent["id"]):
                nodes += more
        return nodes

    def _fitted(self, query: str, variables_for: Callable[[int], Node], most: int) -> Node:
        while True:
            size = min(self._sizes.get(query, most), most)
            try:
                return self._run(query, variables_for(size))
            except _TooCostly as refusal:
                if size == 1:
                    raise PlatformFault("Shopify refuses one of Tango's queries as too costly.") from None
                self._sizes[query] = max(min(int(size * refusal.allowed_share), size - 1), 1)

    def _run(self, query: str, variables: Node) -> Node:
        pauses, throttles = iter(PAUSES), 0
        while True:
            self._wait_for(self._costs.get(query, 0))
            reply = self._post({"query": query, "variables": variables})
            cost = (reply.get("extensions") or {}).get("cost") or {}
            errors = [error for error in reply.get("errors") or () if not self._is_personal(error)]
            about = {(each := error.get("extensions") or {}).get("code"): each for error in errors}
            if too_high := about.get("MAX_COST_EXCEEDED"):
                self._costs.pop(query, None)
                raise _TooCostly(too_high.get("maxCost", 1) / too_high.get("cost", 2))
            self._learn(query, cost)
            if not errors:
                data: Node = reply["data"]
                return data
            said = self.web.safe(errors[0].get("message"))
            if "ACCESS_DENIED" in about:
                raise AccessRefused(
                    f"Shopify denies access: {said}. Check the app's scopes, and that protected customer "
                    f"data is switched on for it. {LINK.of('shopify')} lists the steps."
                )
            if "THROTTLED" in about and (throttles := throttles + 1) <= _MOST_THROTTLES:
                # Another program with the same app shares the bucket, so the sums may not hold.
                self.wait(min(throttles / 2, 5), "Waiting for Shopify's rate limit")
            elif about.keys() & {"INTERNAL_SERVER_ERROR", "TIMEOUT"} and (pause := next(pauses, 0)):
                self.wait(pause, "Shopify is having trouble")
            else:
                raise Rejected(f"Shopify answered with an error: {said}.")

    def _is_personal(self, error: Node) -> bool:
        denied = (error.get("extensions") or {}).get("code") == "ACCESS_DENIED"
        withheld = denied and not _PERSONAL.isdisjoint(error.get("path") or ())
        if withheld:
            self._log.caveat(_NO_PERSONAL_DATA)
            self.withheld.add(error["path"][-1])
        return withheld

    def _learn(self, query: str, cost: Node) -> None:
        self._log.points += int(cost.get("actualQueryCost") or 0)
        if status := cost.get("throttleStatus"):
            requested, most = float(cost["requestedQueryCost"]), float(status["maximumAvailable"])
            if requested > most and cost.get("actualQueryCost") is None:
                raise _TooCostly(most / requested)
            self._costs[query] = requested
            self._bucket = float(status["currentlyAvailable"]), float(status["restoreRate"]), time.monotonic()

    def _wait_for(self, points: float) -> None:
        if self._bucket:
            available, rate, then = self._bucket
            if rate > 0 and (seconds := (points - available) / rate - (time.monotonic() - then)) > 0:
                self.wait(min(seconds, LONGEST_PAUSE), "Waiting for Shopify's rate limit")

    def _post(self, payload: Node) -> Node:
        def send() -> Answer:
            path = f"/admin/api/{API_VERSION}/graphql.json"
            return self.web.request(
                "POST", path, json=payload, headers={"X-Shopify-Access-Token": self._token}
            )

        if not self._token or time.monotonic() > self._renew_at:
            self._renew()
        answer = send()
        if answer.status == 401 and "client_id" in self._access.secrets:
            self._renew()
            answer = send()
        if answer.status == 401:
            raise AccessRefused(
                "Shopify does not accept the access token. One from the Dev Dashboard lasts a day, so run "
                f"{LINK.of('shopify')} with the app's client ID and secret."
            )
        if answer.status != 200:
            raise PlatformFault(
                f"Shopify answered HTTP {answer.status}: {_MEANINGS.get(answer.status, 'try later')}."
            )
        if (served := answer.headers.get("X-Shopify-API-Version", API_VERSION)) != API_VERSION:
            self._log.note(
                f"Shopify answers in API version {self.web.safe(served)}, not {API_VERSION}. Update Tango."
            )
        reply: Node = answer.body
        return reply

    def _renew(self) -> None:
        form = {"grant_type": "client_credentials", **self._access.secrets}
        answer = self.web.request("POST", "/admin/oauth/access_token", data=form)
        if answer.status in _MEANINGS and b"shop_not_permitted" not in answer.content:
            raise PlatformFault(f"Shopify answered HTTP {answer.status}: {_MEANINGS[answer.status]}.")
        if answer.status != 200:
            raise AccessRefused(
                "The app and the store are in different Shopify organizations. Create the app in the store's."
                if b"shop_not_permitted" in answer.content
                else "Shopify does not accept the client ID and secret. Check that the app is installed "
                f"on this store, copy both again, and run {LINK.of('shopify')}."
            )
        self._token = answer.body["access_token"]
        self.web.hide(self._token)
        if lasts := answer.body.get("expires_in"):
            self._renew_at = time.monotonic() + max(int(lasts) - _RENEW_EARLY_SECONDS, int(lasts) / 2)
