"""What will sell, what to buy, purchase orders, and the merchant's own edits."""

from tango_core.changes.models import Changed, UndoQuery, Updated, UpdateQuery
from tango_core.planning.models.forecast import DemandForecast, ForecastQuery
from tango_core.planning.models.plan import Plan, PlanQuery
from tango_core.planning.models.purchases import (
    NewDelivery,
    NewPurchase,
    Purchased,
    PurchaseOrders,
    PurchaseQuery,
    Received,
)
from tango_core.planning.models.settings import PlanSettings, PlanSettingsQuery
from tango_core.profit.models import Rules, RulesQuery
from tango_desktop.server.tool import Tool

TOOLS = [
    Tool(
        "forecast_demand",
        "Forecast demand",
        "Expected units per product over the coming days, and the level that demand stays under. "
        "With `sku` or `style`, also its history and method.",
        ForecastQuery,
        DemandForecast,
        lambda shop, query: shop.forecast_demand(query),
    ),
    Tool(
        "plan_purchases",
        "What to buy",
        "The buy list by supplier: what runs out when, quantity, cost and why. Also styles with size grids, "
        "transfers, six months' cash and overstock. Orders nothing.",
        PlanQuery,
        Plan,
        lambda shop, query: shop.plan_purchases(query),
    ),
    Tool(
        "create_purchase_order",
        "Make a purchase order",
        "Record an order to one supplier in Tango, so that plans count it as on order. Sends nothing.",
        NewPurchase,
        Purchased,
        lambda shop, query: shop.create_purchase_order(query),
        effect="adds",
    ),
    Tool(
        "list_purchase_orders",
        "Purchase orders",
        "Purchase orders, newest first, or one with its lines or as CSV or a printable page.",
        PurchaseQuery,
        PurchaseOrders,
        lambda shop, query: shop.purchase_orders(query),
    ),
    Tool(
        "receive_purchase_order",
        "Receive a delivery",
        "Record a whole or partial delivery and add it to Tango's stock, not the platform's. Safe to retry.",
        NewDelivery,
        Received,
        lambda shop, query: shop.receive_purchase_order(query),
        effect="adds",
    ),
    Tool(
        "update_products",
        "Update products",
        "Set stock counts, costs, prices and supplier terms, all or none. Changes Tango's copy, not the "
        "shop's platform.",
        UpdateQuery,
        Updated,
        lambda shop, query: shop.update_products(query),
        effect="removes",
    ),
    Tool(
        "set_planning",
        "Set up planning",
        "Set the holding cost, or enter a promotion or a supplier's closure. Lists what stands.",
        PlanSettingsQuery,
        PlanSettings,
        lambda shop, query: shop.set_planning(query),
        effect="removes",
    ),
    Tool(
        "set_costs",
        "Set cost rules",
        "Set dated rules for costs that no file gives. An actual amount replaces a rule's. Lists the rules.",
        RulesQuery,
        Rules,
        lambda shop, query: shop.set_costs(query),
        effect="removes",
        repeats=True,
    ),
    Tool(
        "undo_change",
        "Undo a change",
        "Take back a change in Tango's copy. Refused if a later change depends on it.",
        UndoQuery,
        Changed,
        lambda shop, query: shop.undo(query.change_id, imports_unasked=False),
        effect="removes",
        repeats=True,
    ),
]
