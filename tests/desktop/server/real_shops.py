"""Real shops' files, by shop."""

import pytest

# The group makes one worker import them, once.
ON_REAL_SHOPS = [pytest.mark.xdist_group("real shops"), pytest.mark.usefixtures("real_shops")]
FILES = {
    "retail": ["online-retail/online_retail.csv.gz"],
    "denim": [
        "shopify-orders/denim_orders_export_2.csv",
        "shopify-inventory/denim_inventory_export.csv",
        "shopify-orders/denim_orders_export_1.csv",
    ],
    "kids": ["shopify-orders/kids_orders_export.csv"],
    "watersports": [
        "shopify-orders/watersports_orders_export.csv",
        "shopify-products/watersports_products_export.csv",
    ],
    "jewellery": ["shopify-orders/jewellery_orders_export.csv"],
    "streetwear": ["shopify-orders/streetwear_orders_export.csv"],
}
