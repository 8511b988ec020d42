"""A call of every tool that succeeds on the demo shop. A new tool needs one, or the tests fail.

The workspace's tools depend on each other's replies, so `workspace_examples` has theirs.
"""

from tango_desktop.server.toolsets import TOOLSETS, WORKSPACE_TOOLSETS

SHOP_TOOLSETS = [name for name in TOOLSETS if name not in WORKSPACE_TOOLSETS]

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
    "get_shop_status": {},
    "get_briefing": {},
    "sales_report": {"period": "last_month", "group_by": "product", "compare": "previous_year"},
    "profit_report": {"period": "last_month", "group_by": "product", "compare": "previous_period"},
    "explain_sales_change": {"period": "last_month"},
    "inventory_report": {"show": "dead"},
    "customer_report": {"period": "last_12_months"},
    "get_database_schema": {},
    "get_customers_by_country": {"country": "Germany"},
    "get_top_countries_by_customers": {"limit": 3},
    "get_top_customers_by_spend": {},
    "get_top_customers_by_orders": {},
    "get_top_selling_products": {},
    "get_top_categories_by_revenue": {},
    "get_revenue_for_period": {"from": "2020-01-01", "to": "2100-01-01"},
    "forecast_demand": {"days": 21, "category": "tech"},
    "plan_purchases": {"budget": 1500},
    "create_purchase_order": {"lines": [{"sku": "TCH-AB-001", "quantity": 20}]},
    "list_purchase_orders": {"status": "open"},
    "receive_purchase_order": {"purchase_order_id": "PO-0001"},
    "update_products": {"products": [{"sku": "TCH-AB-001", "cost": 31.5}]},
    "set_costs": {"rules": [{"category": "other", "name": "insurance", "per_month": 40}]},
    "set_planning": {"holding_cost_percent": 30},
    "undo_change": {},
    "get_order": {"order_id": "ord_pick_002"},
    "get_payment_status": {"order_id": "ord_payfail_005"},
    "get_fulfillment_status": {"order_id": "ord_carrier_004"},
    "list_flagged_orders": {},
    "create_escalation": {"order_id": "ord_pack_003"},
    "search_products": {"query": "wireless", "category": "tech"},
    "check_availability": {"productId": "prod_001"},
    "place_order": {"productId": "prod_001", "quantity": 1},
}

# These succeed only after another tool's example, which the server lists before them.
COMES_AFTER = {"receive_purchase_order": "create_purchase_order", "undo_change": "update_products"}
