"""Shopify's Admin API: tokens, scopes, page and cost limits, around queries run on the official schema."""

import json
from datetime import timedelta
from functools import cache
from urllib.parse import parse_qsl

from graphql import OperationType, execute_sync, get_variable_values, parse, validate

from tests.platforms.server import Fake
from tests.platforms.shopify_bulk import BulkOperations
from tests.platforms.shopify_objects import ShopifyObjects
from tests.platforms.shopify_schema import DOCUMENTED, schema_of, selected_in

VERSION = "2026-10"
SCOPES = {
    *("read_orders", "read_all_orders", "read_products", "read_inventory", "read_locations"),
    *("read_customers", "read_reports"),
    *("read_merchant_managed_fulfillment_orders", "read_third_party_fulfillment_orders"),
}
MAX_COST, MAX_PAGE = 1_000, 250


@cache
def _checked(query):
    """Also against the newest version that the package marks stable."""
    document = parse(query)
    return document, [
        error for version in ("2026-07", VERSION) for error in validate(schema_of(version)[0], document)
    ]


def _error(message, code=None, **extensions):
    return {"errors": [{"message": message, "extensions": {"code": code, **extensions}}]}


class FakeShopify(Fake):
    name, secrets = "shopify", {"client_id": "id-7c21e0", "client_secret": "shpss_91b4d7"}
    ADMIN_TOKEN = "shpat_made_in_the_admin"

    def __init__(self, books):
        self.schema, self._needs = schema_of(VERSION)
        super().__init__(books)
        self.account, self.scopes = "gid://shopify/Shop/1", set(SCOPES)
        # 0 denies orders, and 1 withholds names and emails.
        self.customer_data_level = 2
        self.objects, self.bulk = ShopifyObjects(self), BulkOperations(self)
        self.growth, self.bucket, self.restore_rate = DOCUMENTED, 2_000, 100
        self.available, self._filled_at = self.bucket, books.ahead
        self.tokens, self.issued, self.points, self.throttled = {}, 0, 0, 0
        self.queries = set()

    def __enter__(self):
        self.bulk.storage.__enter__()
        return super().__enter__()

    def __exit__(self, *_):
        self.bulk.storage.__exit__()
        super().__exit__()

    def check_export(self, query):
        """Its operation, and whether the app lacks a scope for it."""
        document, errors = _checked(query)
        [operation] = document.definitions
        assert not errors and operation.operation == OperationType.QUERY, errors
        [root] = selected_in(self.schema, self.schema.query_type, operation.selection_set, None)
        return operation, any(map(self._denial, root.everything()))

    def expire_tokens(self):
        self.tokens.clear()

    def answer(self, request):
        assert request.method == "POST"
        if request.path == "/admin/oauth/access_token":
            return self._exchange(dict(parse_qsl(request.body.decode())))
        if request.path != f"/admin/api/{VERSION}/graphql.json":
            return 404, {"errors": "Not Found"}, {}
        token = request.headers["X-Shopify-Access-Token"]
        if token != self.ADMIN_TOKEN and self.tokens.get(token, self.books.now) <= self.books.now:
            return 401, {"errors": "[API] Invalid API key or access token"}, {}
        self.objects.sees_all = token == self.ADMIN_TOKEN or "read_all_orders" in self.scopes
        return (
            200,
            self._run(**json.loads(request.body)),
            {"X-Shopify-API-Version": VERSION, "Set-Cookie": "a=1"},
        )

    def _exchange(self, form):
        if form != {"grant_type": "client_credentials", **self.secrets}:
            return 400, "<html>Oauth error invalid_client</html>", {}
        self.issued += 1
        self.tokens[token := f"shpat_{self.issued:08}"] = self.books.now + timedelta(1)
        return 200, {"access_token": token, "scope": ",".join(self.scopes), "expires_in": 86_399}, {}

    def _run(self, query, variables):
        document, errors = _checked(query)
        [operation] = document.definitions
        assert not errors, errors
        self.queries.add(operation.name.value)
        values = get_variable_values(self.schema, operation.variable_definitions or (), variables)
        assert not isinstance(values, list), values
        roots = selected_in(
            self.schema, self.schema.get_root_type(operation.operation), operation.selection_set, values
        )
        assert operation.operation == OperationType.QUERY or [x.name for x in roots] == [
            "bulkOperationRunQuery"
        ]
        for field in (each for root in roots for each in root.everything()):
            if refusal := self._refusal(field):
                return refusal
        requested = sum(root.requested(self.growth) for root in roots)
        if requested > MAX_COST:
            return _error(
                "Query cost exceeds the limit", "MAX_COST_EXCEEDED", cost=requested, maxCost=MAX_COST
            )
        self._refill()
        if requested > self.available:
            self.throttled += 1
            return _error("Throttled", "THROTTLED") | self._cost(requested, None)
        result = execute_sync(
            self.schema, document, self.objects.root() | self.bulk.root(), variable_values=variables
        )
        assert all(error.extensions for error in result.errors or ()), result.errors
        actual = sum(root.actual(result.data[root.name], self.growth) for root in roots)
        self.available -= actual
        self.points += actual
        return result.formatted | self._cost(requested, actual)

    def _refusal(self, field):
        size = (
            field.arguments.get("first", 0) if field.is_connection else len(field.arguments.get("ids", [1]))
        )
        if not 0 < size <= MAX_PAGE:
            return _error(f"{field.name} takes from 1 to {MAX_PAGE} at a time")
        return self._denial(field)

    def _denial(self, field):
        asked = [(field.parent, field.name), *((field.type.name, name) for name in (None, *field.scalars))]
        for needed in map(self._needs.get, asked):
            if needed and not needed & self.scopes:
                return _error(f"Access denied for {field.name} field.", "ACCESS_DENIED")
        if field.type.name == "Order" and not self.customer_data_level:
            return _error("This app is not approved to access the Order object.", "ACCESS_DENIED")
        if field.name == "shopifyqlQuery" and self.customer_data_level < 2:
            return _error("Access denied for shopifyqlQuery field.", "ACCESS_DENIED")
        return None

    def _refill(self):
        """Only while Tango waits, so the outcome does not depend on this computer's speed."""
        waited = (self.books.ahead - self._filled_at).total_seconds()
        self.available, self._filled_at = (
            min(self.available + waited * self.restore_rate, self.bucket),
            self.books.ahead,
        )

    def _cost(self, requested, actual):
        status = {
            "maximumAvailable": self.bucket,
            "currentlyAvailable": int(self.available),
            "restoreRate": self.restore_rate,
        }
        return {
            "extensions": {
                "cost": {"requestedQueryCost": requested, "actualQueryCost": actual, "throttleStatus": status}
            }
        }
