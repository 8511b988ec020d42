"""The views: pages that draw a tool's reply, in a chat or saved as a file.

Their source is in `views/` at the project's root, and `bundles/` is built from it.
"""

# Each tool that has a view, with the view's title.
VIEWS = {
    "get_briefing": "Briefing",
    "sales_report": "Sales",
    "profit_report": "Profit",
    "explain_sales_change": "What made the change",
    "customer_report": "Customers",
    "forecast_demand": "Forecast",
    "plan_purchases": "What to buy",
}
