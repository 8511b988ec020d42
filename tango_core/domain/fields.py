"""Every measure and dimension of sales, declared once. `profit_measures` continues the list.

The ledger's columns, the tools' schemas, the command line, the dashboard and the manual all come from these.
A formula's parameters name other measures, or the facts that `store.sales_facts` and `store.costing` give.
It is applied to arrays as well as to numbers, so it uses operators only. Money is in minor units.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from tango_core.domain.measure import Formula, Measure, inputs_of
from tango_core.domain.money import divide, nearest, percent, to_major
from tango_core.domain.profit_measures import OF_PROFIT
from tango_core.domain.quantities import MILLIONTHS, exact
from tango_core.domain.records import ProductKind

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True)
class Dimension:
    name: str
    # period: the calendar's, by day. choice: `formula` gives a place in `keys`, or -1, from an order's fact.
    # order, item: a text of each. The rest are each a thing of their own.
    of: Literal["period", "choice", "order", "item", "product", "customer"]
    meaning: str
    # What to import, for a shop that lacks it.
    given_by: str = ""
    keys: tuple[str, ...] = ()
    formula: Formula | None = None
    # Whether an item can have several, and so counts in several groups.
    many: bool = False

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def is_time(self) -> bool:
        """Its rows have an order of their own."""
        return self.of == "period" or bool(self.formula and inputs_of(self.formula)[0] in ("day", "minute"))


def _money(
    name: str, formula: Formula, meaning: str, of: Literal["line", "sum", "group"] = "line"
) -> Measure:
    return Measure(name, "money", of, formula, meaning, "always", "has_prices")


def _above_zero(value: Any) -> Any:
    return value * (value > 0)


_MEASURES = (
    Measure(
        "orders", "count", "order", lambda is_counted: is_counted,
        "Orders that count: not cancelled, test, duplicate or never paid ones, nor credit notes.", "always",
    ),
    Measure(
        "units", "quantity", "line", lambda quantity, is_goods: quantity * is_goods,
        "Of goods, sold less returned.", "always",
    ),
    # A gift card is money held for the buyer. The sale comes when it is spent.
    _money(
        "gross_sales", lambda charged, is_sale: charged * is_sale,
        "Quantity times price, before discounts. Tax inside prices is taken out.",
    ),
    _money("discounts", lambda taken_off, is_sale: taken_off * is_sale, "Of lines and of orders, each once."),
    _money(
        "returns", lambda paid_back, is_sale, charges: paid_back * is_sale - charges,
        "Negative lines, and the lines' share of refunds.",
    ),
    _money(
        "net_sales", lambda gross_sales, discounts, returns: gross_sales - discounts - returns,
        "Gross sales less discounts and returns.", "sum",
    ),
    _money("shipping", lambda share_of_shipping: share_of_shipping, "Charged less refunded."),
    _money("tax", lambda share_of_tax: share_of_tax, "Charged less refunded."),
    _money(
        "adjustments", lambda share_of_adjustments, charges: share_of_adjustments - charges,
        "What the orders' totals leave unexplained, such as duties, and charges booked on credit notes.",
    ),
    _money(
        "total_sales", lambda net_sales, shipping, tax, adjustments: net_sales + shipping + tax + adjustments,
        "Net sales, shipping, tax and adjustments.", "group",
    ),
    _money(
        "gift_card_sales",
        lambda charged, taken_off, paid_back, is_sale: (charged - taken_off - paid_back) * (1 - is_sale),
        "In no other figure: a card is a sale once it is spent.",
    ),
    _money(
        "unpaid_sales", lambda total_sales, is_unpaid: total_sales * is_unpaid,
        "The part of total sales from orders marked pending, authorized or partially paid, "
        "or shipped though their payment failed.",
    ),
    _money(
        "average_order_value",
        lambda sales_before_returns, selling_orders: (
            sales_before_returns * (selling_orders > 0), selling_orders + (selling_orders == 0)
        ),
        "Gross sales less discounts, for each order that has prices and more than gift cards.", "group",
    ),
    Measure(
        "cost_of_goods", "money", "group", lambda known_cost: known_cost,
        "Units times their cost when sold, for products that have one.", "known", "has_margin",
    ),
    Measure(
        "margin", "money", "group", lambda costed_sales, cost_of_goods: costed_sales - cost_of_goods,
        "Net sales of those products less the cost of goods.", "known", "has_margin",
    ),
    Measure(
        "margin_percent", "percent", "group", lambda margin, costed_sales: (margin, costed_sales),
        "Margin, as a share of those products' net sales.", "known", "has_margin",
    ),
    Measure(
        "cost_coverage_percent", "percent", "group",
        # Never rounded up to a full 100.
        lambda units_sold, uncosted_units: (
            units_sold - uncosted_units - _above_zero(units_sold / 1000 - uncosted_units), units_sold
        ),
        "The share of units sold that have a cost. Left out at 100.", "known", "lacks_costs",
    ),
    Measure(
        "customers", "count", "distinct", lambda customer: customer,
        "Different customers with an order. Guests are not counted.",
    ),
    Measure(
        "units_returned", "quantity", "line", lambda units: _above_zero(-units),
        "Of goods, as far as the refunds say which came back.",
    ),
    Measure(
        "return_rate_percent", "percent", "group",
        lambda returns, sales_before_returns: (returns, sales_before_returns),
        "By value: returns, as a share of gross sales less discounts.", needs="has_prices",
    ),
    Measure(
        "discount_rate_percent", "percent", "group", lambda discounts, gross_sales: (discounts, gross_sales),
        "Discounts, as a share of gross sales.", needs="has_prices",
    ),
    Measure(
        "average_price", "money", "group",
        lambda gross_sales, other_sales, priced_units: (gross_sales - other_sales, priced_units),
        "Gross sales of goods for each unit sold.", needs="has_prices",
    ),
    Measure(
        "share_percent", "percent", "group", lambda net_sales, all_net_sales: (net_sales, all_net_sales),
        "The row's share of the report's net sales.", needs="has_prices",
    ),
    Measure(
        "markdowns", "money", "line", lambda marked_down, is_goods: marked_down * is_goods,
        "What goods sold for below their compare-at price. It is in no other figure.", needs="has_markdowns",
    ),
    Measure("net_quantity", "quantity", "line", lambda quantity: quantity),
    Measure("units_sold", "quantity", "line", lambda units: _above_zero(units)),
    Measure("unpriced_units", "quantity", "line", lambda units_sold, is_unpriced: units_sold * is_unpriced),
    Measure(
        "priced_units", "quantity", "group", lambda units_sold, unpriced_units: units_sold - unpriced_units,
    ),
    Measure("sales_before_returns", "money", "group", lambda gross_sales, discounts: gross_sales - discounts),
    # A report's rows take this from its totals.
    Measure("all_net_sales", "money", "group", lambda net_sales: net_sales),
    Measure("other_sales", "money", "line", lambda gross_sales, is_goods: gross_sales * (1 - is_goods)),
    # In a table, a bank charge or a bad debt on a credit note takes back no sale.
    Measure(
        "charges", "money", "group",
        lambda paid_back, is_sale, is_goods, is_credit: paid_back * (is_sale - is_goods) * is_credit,
    ),
    # In two parts, since a screw can cost 0.004 and a year's cost in millionths of a rial would overflow.
    Measure("whole_cost", "money", "line", lambda cost: cost // 1),
    Measure("cost_millionths", "count", "line", lambda cost: cost % 1 * MILLIONTHS),
    Measure(
        "known_cost", "money", "group",
        lambda whole_cost, cost_millionths: nearest(whole_cost + cost_millionths / MILLIONTHS),
    ),
    Measure("uncosted_sales", "money", "line", lambda net_sales, lacks_cost: net_sales * lacks_cost),
    Measure("uncosted_units", "quantity", "line", lambda units_sold, lacks_cost: units_sold * lacks_cost),
    Measure("costed_sales", "money", "group", lambda net_sales, uncosted_sales: net_sales - uncosted_sales),
    Measure(
        "selling_orders", "count", "order",
        lambda orders, unpriced: orders - unpriced, without="is_gift_card",
    ),
    Measure("unpriced", "count", "order", lambda is_counted, is_unpriced: is_counted * is_unpriced),
    Measure("free_orders", "count", "order", lambda is_counted, is_free: is_counted * is_free),
    Measure("documents", "count", "order", lambda is_refund: 1 - is_refund),
    Measure(
        "credit_notes", "count", "order",
        lambda is_refund, is_live, is_counted: (1 - is_refund) * is_live - is_counted,
    ),
    Measure("line_rows", "count", "line", lambda is_listed: is_listed),
    Measure(
        "counted_rows", "count", "line",
        lambda is_listed, is_counted, is_refund, is_live: is_listed * (is_counted + is_refund * is_live),
    ),
    Measure("cancelled", "count", "order", lambda is_cancelled: is_cancelled),
    Measure("foreign_currency", "count", "order", lambda is_foreign: is_foreign),
    Measure("converted", "count", "order", lambda is_counted, is_converted: is_counted * is_converted),
    Measure("undated_refunds", "count", "order", lambda is_undated: is_undated),
    Measure(
        "imported", "count", "order", lambda is_refund, is_simulated: (1 - is_refund) * (1 - is_simulated),
    ),
    Measure("has_prices", "flag", "group", lambda orders, unpriced: (unpriced == 0) | (unpriced < orders)),
    # Units without a price would add their cost and no sales.
    Measure(
        "has_margin", "flag", "group",
        lambda shop_has_costs, unpriced, cost_of_goods, costed_sales: (
            shop_has_costs & (unpriced == 0) & ((cost_of_goods != 0) | (costed_sales != 0))
        ),
    ),
    Measure(
        "lacks_costs", "flag", "group", lambda has_margin, uncosted_units: has_margin & (uncosted_units > 0),
    ),
    Measure(
        "has_markdowns", "flag", "group",
        lambda has_prices, shop_has_compare_at: has_prices & shop_has_compare_at,
    ),
)  # fmt: skip


_ORDERS, _PRODUCTS = "Shopify's orders export", "Shopify's products export"
_BUYERS = "orders with customers' emails or ids"
_DIMENSIONS = (
    Dimension("day", "period", "As the file wrote it, or in a synced shop's time zone."),
    Dimension("week", "period", "From Monday, which is its key."),
    Dimension("month", "period", "Such as `2026-03`."),
    Dimension("quarter", "period", "Such as `2026-Q1`."),
    Dimension("year", "period", "The calendar year."),
    Dimension("weekday", "choice", "`Monday` to `Sunday`.", "", WEEKDAYS, lambda day: (day + 3) % 7),
    Dimension(
        "hour", "choice", "`0` to `23`, on the same clock as the day.", _ORDERS,
        tuple(map(str, range(24))), lambda minute: (minute - 1) // 60,
    ),
    Dimension("product", "product", "A variant, by its id, SKU or name."),
    Dimension("product_family", "item", "A product's title: all its variants."),
    Dimension("category", "item", "The product's.", _PRODUCTS),
    Dimension("vendor", "item", "The product's latest.", _PRODUCTS),
    Dimension(
        "supplier", "item", "The product's supplier, else its vendor.", "a sheet of products",
    ),
    Dimension("size", "item", "From the variant's options, or the line's name.", _PRODUCTS),
    Dimension("color", "item", "From the variant's options, or the line's name.", _PRODUCTS),
    Dimension("tag", "item", "A sale counts under each of its product's tags.", _PRODUCTS, many=True),
    Dimension("kind", "item", "`goods`, `postage`, `fee`, `tip` or `gift_card`.", keys=get_args(ProductKind)),
    Dimension("country", "order", "Where the order went, by name or code.", _ORDERS),
    Dimension("region", "order", "Its state or province.", _ORDERS),
    Dimension("city", "order", "Its city. Group by `region` too where two share a name.", _ORDERS),
    Dimension("channel", "order", "Where it was placed, such as web, pos, amazon or etsy.", _ORDERS),
    Dimension("currency", "order", "The one it was placed in. Its amounts are still in the shop's."),
    Dimension("location", "order", "Where it was sold or shipped.", f"{_ORDERS}, Square's sales, a sync"),
    Dimension("payment_method", "order", "How it was paid.", _ORDERS),
    Dimension("discount_code", "order", "The code that it used.", _ORDERS),
    Dimension("customer", "customer", "By id, email or whole name.", _BUYERS),
    Dimension(
        "customer_type", "choice", "`new` for a customer's first order in the data, else `returning`.",
        _BUYERS, ("new", "returning"), lambda customer_type: customer_type - 1,
    ),
    Dimension(
        "order_type", "choice",
        "`paid`, or `free` where the goods cost nothing, as samples and exchanges do.",
        "", ("paid", "free"), lambda is_free: is_free,
    ),
)  # fmt: skip

MEASURES = {each.name: each for each in (*_MEASURES, *OF_PROFIT)}
DIMENSIONS = {each.name: each for each in _DIMENSIONS}
PUBLIC_MEASURES = {each.name: each for each in _MEASURES if each.meaning}
PROFIT_LINES = (
    *("net_sales", "cost_of_goods", "gross_profit", "shipping", "shipping_cost", "fees", "ad_spend"),
    *("contribution", "other_expenses", "net_profit"),
)
PROFIT_MEASURES = {
    **{name: MEASURES[name] for name in PROFIT_LINES},
    **{each.name: each for each in OF_PROFIT if each.meaning},
    **{name: replace(MEASURES[name], shown="never") for name in ("orders", "units", "discounts", "returns")},
}
# The columns of a table that picks none, as far as it has room.
LEADING_MEASURES = (
    *("net_sales", "units", "orders", "margin_percent"),
    *("margin", "returns", "gross_sales", "discounts"),
)


class Totals(dict[str, Any]):
    """Some sums, and whatever follows from them, which is worked out when it is first read."""

    def __missing__(self, name: str) -> Any:
        measure = MEASURES[name]
        self[name] = value = measure.formula(*map(self.__getitem__, measure.inputs))
        return value

    def shown(self, name: str) -> Any:
        """As a reply gives it: money in major units, and None where it is unknown."""
        measure = MEASURES[name]
        if measure.needs and not self[measure.needs]:
            return None
        value = self[name]
        if measure.type == "percent":
            return percent(*value)
        if isinstance(value, tuple):
            above, below = (round(each * MILLIONTHS) for each in value)
            if not below:
                return None
            value = divide(above, below) if measure.type == "money" else above / below
        return to_major(value, self["currency"]) if measure.type == "money" else exact(value)
