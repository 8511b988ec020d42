"""Every query that Tango sends. Each object costs points, so rare details have queries of their own."""

_MONEY = "{ shopMoney { amount } }"
_TAXES = f"taxLines {{ priceSet {_MONEY} }}"
_ADDRESS = "{ name city provinceCode countryCodeV2 }"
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
    "fulfillmentOrders": "status requestStatus fulfillmentHolds { displayReason }",
    "inventoryLevels": 'location { id name } quantities(names: ["available", "incoming"]) { name quantity }',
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


def _order(with_customer: bool) -> str:
    return f"""id name processedAt updatedAt cancelledAt closedAt test taxesIncluded currencyCode sourceName
        discountCode displayFinancialStatus displayFulfillmentStatus retailLocation {{ id name }}
        email {"customer { id }" * with_customer} billingAddress {_ADDRESS} shippingAddress {_ADDRESS}
        totalPriceSet {_MONEY} totalTaxSet {_MONEY} totalOutstandingSet {_MONEY}
        {_first(5, "lineItems")} {_first(1, "shippingLines")} refunds {{ id }}
        transactions {{ kind status formattedGateway paymentId processedAt amountSet {_MONEY} }}
        fulfillments {{ status displayStatus createdAt deliveredAt trackingInfo {{ company number }} }}"""


def orders(with_customer: bool) -> str:
    return _listed("Orders", "orders", _order(with_customer), ", sortKey: UPDATED_AT")


def orders_by_id(with_customer: bool) -> str:
    return _by_id("OrdersById", "Order", _order(with_customer))


def anything_new(with_holds: bool, with_locations: bool) -> str:
    """One cheap query spares a quiet sync all the others."""
    one = "first: 1, query: $changed"
    holds = f"fulfillmentOrders({one}, includeClosed: true, sortKey: UPDATED_AT) {{ nodes {{ id }} }}"
    levels = f"""locations(first: 50, {_EVERY_LOCATION}) {{
        nodes {{ id inventoryLevels({one}, includeInactive: true) {{ nodes {{ id }} }} }} {_MORE} }}"""
    return f"""query AnythingNew($changed: String!, $destroyed: String!) {{
        orders({one}, sortKey: UPDATED_AT) {{ nodes {{ id }} }}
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
_VARIANT = f"""id sku price availableForSale requiresComponents selectedOptions {{ name value }}
    product {{ id handle title description(truncateAt: 5000) vendor productType
        category {{ name }} tags status publishedAt isGiftCard }}
    inventoryItem {{ id tracked requiresShipping unitCost {{ amount }} {_first(3, "inventoryLevels")} }}"""
_ITS_VARIANTS = "variants(first: 3) { nodes { id } }"
_REFUND = f"""id processedAt
    {_first(5, "refundLineItems")} {_first(1, "refundShippingLines")} {_first(2, "transactions")}"""

SHOP = """query Shop { shop { id name currencyCode ianaTimezone createdAt }
    currentAppInstallation { accessScopes { handle } } }"""
ORDER_COUNT = "query OrderCount($query: String) { ordersCount(query: $query, limit: null) { count } }"
ANY_ORDER = "query AnyOrder($query: String) { orders(first: 1, query: $query) { nodes { id } } }"
ORDER_IDS = _listed("OrderIds", "orders", "id createdAt", ", sortKey: CREATED_AT")
REFUNDS = _by_id("Refunds", "Refund", _REFUND)
HOLDS = _by_id("Holds", "Order", f"id {_first(3, 'fulfillmentOrders')}")
CHANGED_HOLDS = _listed(
    "ChangedHolds", "fulfillmentOrders", "orderId", ", includeClosed: true, sortKey: UPDATED_AT"
)
DESTROYED = _listed("Destroyed", "events", "... on BasicEvent { subjectId }")
VARIANTS = _listed("Variants", "productVariants", _VARIANT, ", sortKey: ID")
VARIANTS_BY_ID = _by_id("VariantsById", "ProductVariant", _VARIANT)
VARIANT_IDS = _listed("VariantIds", "productVariants", "id", ", sortKey: ID")
CHANGED_PRODUCTS = _listed("ChangedProducts", "products", "id")
CHANGED_ITEMS = _listed("ChangedItems", "inventoryItems", f"id {_ITS_VARIANTS}")
LOCATIONS = _listed("Locations", "locations", "id", f", {_EVERY_LOCATION}")
CHANGED_LEVELS = f"""query ChangedLevels($id: ID!, {_PAGED}, $query: String) {{ node(id: $id) {{
    ... on Location {{ inventoryLevels({_PAGE}, query: $query, includeInactive: true) {{
        nodes {{ item {{ {_ITS_VARIANTS} }} }} {_MORE} }} }} }} }}"""
