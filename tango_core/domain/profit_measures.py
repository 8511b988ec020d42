"""The measures of profit, declared as those of sales are in `fields`."""

from tango_core.domain.measure import Formula, Measure
from tango_core.domain.money import nearest
from tango_core.domain.quantities import MILLIONTHS


def _profit(name: str, formula: Formula, meaning: str) -> Measure:
    return Measure(name, "money", "group", formula, meaning, "always", "has_profit")


OF_PROFIT = (
    _profit(
        "gross_profit", lambda net_sales, known_cost: net_sales - known_cost,
        "Net sales less the cost of goods.",
    ),
    Measure(
        "shipping_cost", "money", "line",
        lambda shipping_cost_paid, shipping_cost_by_rule: shipping_cost_paid + shipping_cost_by_rule,
        "Postage that the shop paid.", "always",
    ),
    Measure(
        "fees", "money", "line", lambda fees_paid, fees_by_rule: fees_paid + fees_by_rule,
        "Of payments and marketplaces, less what they credited.", "always",
    ),
    Measure(
        "ad_spend", "money", "line", lambda ad_spend_paid, ad_spend_by_rule: ad_spend_paid + ad_spend_by_rule,
        "Advertising.", "always",
    ),
    _profit(
        "contribution",
        lambda gross_profit, shipping, shipping_cost, fees, ad_spend: (
            gross_profit + shipping - shipping_cost - fees - ad_spend
        ),
        "Gross profit and shipping charged, less postage, fees and advertising.",
    ),
    Measure(
        "other_expenses", "money", "line",
        lambda other_expenses_paid, other_expenses_by_rule: other_expenses_paid + other_expenses_by_rule,
        "Such as rent, less reimbursements.", "always",
    ),
    _profit(
        "net_profit", lambda contribution, other_expenses: contribution - other_expenses,
        "Contribution less other expenses.",
    ),
    Measure(
        "sales_without_cost", "money", "line", lambda net_sales, is_costless: net_sales * is_costless,
        "Net sales of goods whose cost is unknown.", "known", "lacks_some_cost",
    ),
    Measure(
        "known_gross_profit", "money", "group",
        lambda net_sales, sales_without_cost, known_cost: net_sales - sales_without_cost - known_cost,
        "The gross profit of the other sales.", "known", "has_some_cost",
    ),
    Measure(
        "contribution_percent", "percent", "group", lambda contribution, net_sales: (contribution, net_sales),
        "Contribution, as a share of net sales.", needs="has_profit",
    ),
    Measure(
        "net_profit_percent", "percent", "group", lambda net_profit, net_sales: (net_profit, net_sales),
        "Net profit, as a share of net sales.", needs="has_profit",
    ),
    Measure("whole_estimate", "money", "line", lambda cost, is_estimated: cost * is_estimated // 1),
    Measure(
        "estimate_millionths", "count", "line",
        lambda cost, is_estimated: cost * is_estimated % 1 * MILLIONTHS,
    ),
    Measure(
        "estimated_cost_of_goods", "money", "group",
        lambda whole_estimate, estimate_millionths: (
            nearest(whole_estimate + estimate_millionths / MILLIONTHS)
        ),
    ),
    Measure("estimated_shipping_cost", "money", "line", lambda shipping_cost_by_rule: shipping_cost_by_rule),
    Measure("estimated_fees", "money", "line", lambda fees_by_rule: fees_by_rule),
    Measure("estimated_ad_spend", "money", "line", lambda ad_spend_by_rule: ad_spend_by_rule),
    Measure(
        "estimated_other_expenses", "money", "line", lambda other_expenses_by_rule: other_expenses_by_rule,
    ),
    # Also the sales that need none.
    Measure("sales_with_fees", "money", "line", lambda net_sales, knows_fees: net_sales * knows_fees),
    Measure(
        "sales_with_shipping_cost", "money", "line",
        lambda net_sales, knows_shipping_cost: net_sales * knows_shipping_cost,
    ),
    # Only costs of no order can lie far outside the days that have sales data.
    Measure("stray_costs", "money", "line", lambda is_refund: 0 * is_refund),
    Measure("lines_without_cost", "count", "line", lambda is_costless, moves_cost: is_costless * moves_cost),
    Measure("lacks_some_cost", "flag", "group", lambda lines_without_cost: lines_without_cost > 0),
    Measure(
        "has_some_cost", "flag", "group",
        lambda lacks_some_cost, known_cost, unpriced: lacks_some_cost & (known_cost != 0) & (unpriced == 0),
    ),
    Measure(
        "has_profit", "flag", "group",
        lambda lines_without_cost, unpriced: lines_without_cost + unpriced == 0,
    ),
)  # fmt: skip
