"""A call of every tool that succeeds on the demo shop. A new tool needs one, or the tests fail."""

EXAMPLE_CALLS = {
    "list_all_products": {"category": "tech"},
    "get_low_stock_alerts": {"threshold": 10},
    "analyze_sales_metrics": {},
    "smart_restock_predictor": {},
    "draft_product_copy": {"sku": "TCH-AB-001"},
    "find_orders": {"status": "pending", "limit": 3},
    "simulate_order_placement": {
        "customer_name": "Ada",
        "items": [{"product_id": "prod_001", "quantity": 1}],
    },
    "reset_demo_state": {},
}
