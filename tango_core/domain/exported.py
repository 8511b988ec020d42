"""The tables of an export, which its writer and its reader share."""

_BUYER = "customer_id customer email city region country"
_OF_ORDERS = "location payment_method customer_type order_type rate rate_currency"
_OF_LINES = "size color tags supplier kind compare_at written_off"
COLUMNS = {
    name: tuple(columns.split())
    for name, columns in {
        "orders": f"order_id platform date status payment_status currency shipping tax total refunded "
        f"{_BUYER} channel discount_code cancelled_at source_id lines events {_OF_ORDERS}",
        "order_lines": "order_id platform date sku name quantity unit_price gross_sales discounts returns "
        f"returned_at product_id category vendor ships {_OF_LINES}",
        "order_events": "order_id platform event date amount state via tracking error "
        "line quantity shipping tax",
        "products": "product_id name sku price cost currency stock stock_date category vendor supplier "
        "lead_time_days case_pack min_order status kind in_catalogue title options tags description "
        "published price_is_last_sold size color cost_history",
        "customers": f"{_BUYER} as_of",
        "suppliers": "supplier lead_time_days min_order_value free_freight_from freight order_day",
        "bundles": "bundle_sku component_sku quantity",
        "costs": "date category amount currency order_id platform description channel name paid joined_to",
        "cost_rules": "category name channel payment_method since until percent per_order per_unit per_month",
    }.items()
}
# Exports of earlier releases lack these.
OPTIONAL = f"cost_history published price_is_last_sold {_OF_ORDERS} {_OF_LINES}".split()
