"""Every query that Tango sends. Each object costs points, so rare details have queries of their own."""

from collections.abc import Collection

_MONEY = "{ shopMoney { amount } }"
_TAXES = f"taxLines {{ priceSet {_MONEY} }}"
_PLACE = "{ id name }"
_FEES = "fees { amount { amount currencyCode } taxAmount { amount } }"
_MORE = "pageInfo { hasNextPage endCursor }"
_PAGED = "$first: Int!, $after: String"
_PAGE = "first: $first, after: $after"

# What is read of each connection that is nested in another record, and any arguments it takes.
_NESTED = {
    "lineItems": f"""id name sku vendor quantity unfulfilledQuantity requiresShipping isGiftCard
        variant {{ id }} originalUnitPriceSet {_MONEY}
        discountAllocations {{ allocatedAmountSet {_MONEY} }} {_TAXES}""",
    "shippingLines": f"discountedPriceSet {_MONEY} {_TAXES}",
    "refundLineItems": f"lineItem {{ id }} quantity restockType subtotalSet {_MONEY} totalTaxSet {_MONEY}",
    "refundShippingLines": f"subtotalAmountSet {_MONEY} taxAmountSet {_MONEY}",
    "transactions": f"kind status amountSet {_MONEY}",
    "fulfillmentOrders": f"""id status requestStatus fulfillmentHolds {{ displayReason }}
        assignedLocation {{ location {_PLACE} }}""",
    "inventoryLevels": f"""id location {_PLACE}
        quantities(names: ["available", "incoming"]) {{ name quantity }}""",
}
_ARGUMENTS = {"shippingLines": ", includeRemovals: true"}


def _connection(field: str, page: str) -> str:
    return f"{field}({page}{_ARGUMENTS.get(field, '')}) {{ nodes {{ {_NESTED[field]} }} {_MORE} }}"


def _first(count: int, field: str) -> str:
    return _connection(field, f"first: {count}")


def more_of(kind: str, field: str) -> str:
    rest = _connection(field, _PAGE)
    return f"query More($id: ID!, {_PAGED}) {{ node(id: $id) {{ ... on {kind} {{ {rest} }} }} }}"


def _by_id(name: str, kind: str, fields: str) -> str:
    return f"query {name}($ids: [ID!]!) {{ nodes(ids: $ids) {{ ... on {kind} {{ {fields} }} }} }}"


def _listed(name: str, root: str, fields: str, arguments: str = "") -> str:
    page = f"{root}({_PAGE}, query: $query{arguments}) {{ nodes {{ {fields} }} {_MORE} }}"
    return f"query {name}({_PAGED}, $query: String) {{ {page} }}"


def _exported(field: str, fields: str = "", arguments: str = "") -> str:
    return f"{field}{arguments} {{ edges {{ node {{ {fields or _NESTED[field]} }} }} }}"


def _buyer(withheld: Collection[str]) -> str:
    def allowed(**fields: str) -> str:
        return " ".join(f"{name} {parts}" for name, parts in fields.items() if name not in withheld)

    address = f"{{ __typename {allowed(name='', city='', provinceCode='', countryCodeV2='')} }}"
    return allowed(email="", customer="{ id }", billingAddress=address, shippingAddress=address)


def _order(withheld: Collection[str], connections: str) -> str:
    return f"""id name processedAt updatedAt cancelledAt closedAt test taxesIncluded currencyCode sourceName
        discountCode displayFinancialStatus displayFulfillmentStatus retailLocation {_PLACE}
        {_buyer(withheld)} totalPriceSet {_MONEY} totalTaxSet {_MONEY} totalOutstandingSet {_MONEY}
        {connections} refunds {{ id }}
        transactions {{ kind status formattedGateway paymentId processedAt amountSet {_MONEY} {_FEES} }}
        fulfillments {{ status displayStatus createdAt deliveredAt totalQuantity location {_PLACE}
            trackingInfo {{ company number }} }}"""


_ITS_LINES = f"{_first(5, 'lineItems')} {_first(1, 'shippingLines')}"


def orders(withheld: Collection[str]) -> str:
    return _listed("Orders", "orders", _order(withheld, _ITS_LINES), ", sortKey: UPDATED_AT")


def orders_by_id(withheld: Collection[str]) -> str:
    return _by_id("OrdersById", "Order", _order(withheld, _ITS_LINES))


def exported_orders(withheld: Collection[str], with_holds: bool, search: str) -> str:
    """An export takes only connections of nodes, and shipping lines are none."""
    shipping = f"shippingLine {{ {_NESTED['shippingLines']} }} originalTotalDutiesSet {_MONEY}"
    lines = f"{shipping} {_exported('lineItems')} {_exported('fulfillmentOrders') if with_holds else ''}"
    chosen = f'(query: "{search}")' if search else ""
    return f"{{ {_exported('orders', _order(withheld, lines), chosen)} }}"


def latest_orders(withheld: Collection[str]) -> str:
    """They show how far the search has come, and what data is withheld, for which an export would fail."""
    ever = "updated_at:>'2000-01-01T00:00:00Z'"
    latest = f'orders(first: 10, sortKey: UPDATED_AT, reverse: true, query: "{ever}")'
    return f"query LatestOrders {{ {latest} {{ nodes {{ updatedAt {_buyer(withheld)} }} }} }}"


def anything_new(with_holds: bool, with_locations: bool) -> str:
    """One cheap query spares a quiet sync all the others."""
    one = "first: 1, query: $changed"
    holds = f"fulfillmentOrders({one}, includeClosed: true, sortKey: UPDATED_AT) {{ nodes {{ id }} }}"
    levels = f"""locations(first: 50, {_EVERY_LOCATION}) {{
        nodes {{ id inventoryLevels({one}, includeInactive: true) {{ nodes {{ id }} }} }} {_MORE} }}"""
    return f"""query AnythingNew($changed: String!, $ordered: String, $destroyed: String!) {{
        ordersCount(query: $ordered, limit: null) {{ count }}
        events(first: 1, query: $destroyed) {{ nodes {{ id }} }}
        {holds * with_holds}
        products({one}) {{ nodes {{ id }} }}
        productVariants({one}) {{ nodes {{ id }} }}
        inventoryItems({one}) {{ nodes {{ id }} }}
        productVariantsCount(limit: null) {{ count }}
        {levels * with_locations} }}"""


def without_location_names(query: str) -> str:
    """They take the scope read_locations."""
    return query.replace("ocation { id name }", "ocation { id }")


_EVERY_LOCATION = "includeInactive: true, includeLegacy: true"
_VARIANT_WITH = """id sku price availableForSale requiresComponents selectedOptions { name value }
    product { id handle title description(truncateAt: 5000) vendor productType
        category { name } tags status publishedAt isGiftCard }
    inventoryItem { id tracked requiresShipping unitCost { amount } %s }"""
_VARIANT = _VARIANT_WITH % _first(3, "inventoryLevels")
_ITS_VARIANTS = "variants(first: 3) { nodes { id } }"
_REFUND = f"""id processedAt
    {_first(5, "refundLineItems")} {_first(1, "refundShippingLines")} {_first(2, "transactions")}"""

SHOP = """query Shop { shop { id name currencyCode ianaTimezone createdAt }
    currentAppInstallation { accessScopes { handle } } }"""
ORDER_COUNT = "query OrderCount($query: String) { ordersCount(query: $query, limit: null) { count } }"
ANY_ORDER = "query AnyOrder($query: String) { orders(first: 1, query: $query) { nodes { id } } }"
ORDER_IDS = _listed("OrderIds", "orders", "id createdAt", ", sortKey: CREATED_AT")
VARIANT_COUNT = "query VariantCount { productVariantsCount(limit: null) { count } }"
REPORT = "query Report($query: String!) { shopifyqlQuery(query: $query) { tableData { rows } } }"
START_EXPORT = """mutation StartExport($query: String!) { bulkOperationRunQuery(query: $query) {
    bulkOperation { id } userErrors { code message } } }"""
EXPORT = """query Export($id: ID!) { bulkOperation(id: $id) {
    status errorCode objectCount rootObjectCount url } }"""
EXPORTED_VARIANTS = f"{{ {_exported('productVariants', _VARIANT_WITH % _exported('inventoryLevels'))} }}"
REFUNDS = _by_id("Refunds", "Refund", _REFUND)
ORDER_EXISTS = _by_id("OrderExists", "Order", "id")
HOLDS = _by_id("Holds", "Order", f"id {_first(3, 'fulfillmentOrders')}")
CHANGED_HOLDS = _listed(
    "ChangedHolds", "fulfillmentOrders", "orderId", ", includeClosed: true, sortKey: UPDATED_AT"
)
DESTROYED = _listed("Destroyed", "events", "... on BasicEvent { action subjectType subjectId }")
VARIANTS = _listed("Variants", "productVariants", _VARIANT, ", sortKey: ID")
VARIANTS_BY_ID = _by_id("VariantsById", "ProductVariant", _VARIANT)
VARIANT_IDS = _listed("VariantIds", "productVariants", "id", ", sortKey: ID")
CHANGED_PRODUCTS = _listed("ChangedProducts", "products", "id")
CHANGED_ITEMS = _listed("ChangedItems", "inventoryItems", f"id {_ITS_VARIANTS}")
LOCATIONS = _listed("Locations", "locations", "id", f", {_EVERY_LOCATION}")
CHANGED_LEVELS = f"""query ChangedLevels($id: ID!, {_PAGED}, $query: String) {{ node(id: $id) {{
    ... on Location {{ inventoryLevels({_PAGE}, query: $query, includeInactive: true) {{
        nodes {{ item {{ {_ITS_VARIANTS} }} }} {_MORE} }} }} }} }}"""
