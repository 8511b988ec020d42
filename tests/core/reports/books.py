"""A shop's sales as DuckDB works them out from the test's own records. It shares no code with Tango."""

import json
from pathlib import Path

import duckdb

_PRICED = "count(counted) FILTER (is_priced) > 0 OR count(counted) = 0"
_SOLD = "greatest(units, 0)"
_TOTAL = "net_sales + sent + taxed + adjustments"
_BEFORE_RETURNS = "sum(gross_sales - discounts)"
_COSTED = "cost IS NOT NULL AND is_sale = 1"
_COST = f"round(100 * sum(moved * cost) FILTER ({_COSTED}))"
_COSTED_SALES = f"sum(net_sales) FILTER ({_COSTED})"
_HAS_MARGIN = f"count(counted) FILTER (NOT is_priced) = 0 AND ({_COST} <> 0 OR {_COSTED_SALES} <> 0)"
_UNCOSTED = f"sum({_SOLD}) FILTER (cost IS NULL)"
_SELLING = "count(DISTINCT counted) FILTER (is_priced AND is_sale = 1)"


def _where_known(known, **figures):
    return {name: f"CASE WHEN {known} THEN {sql} END" for name, sql in figures.items()}


SUMS = ("gross_sales", "discounts", "returns", "net_sales", "adjustments", "gift_card_sales", "markdowns")
MEASURES = {
    "orders": "count(DISTINCT counted)",
    "customers": "count(DISTINCT customer) FILTER (counted IS NOT NULL)",
    "units": "sum(units)",
    "units_returned": "sum(greatest(-units, 0))",
    **_where_known(
        _PRICED,
        **{name: f"money(sum({name}))" for name in SUMS},
        shipping="money(sum(sent))",
        tax="money(sum(taxed))",
        total_sales=f"money(sum({_TOTAL}))",
        unpaid_sales=f"money(sum(({_TOTAL}) * is_unpaid::INT))",
        average_order_value=f"money(coalesce({_BEFORE_RETURNS} / nullif({_SELLING}, 0), 0))",
        average_price=f"money(sum(gross_sales * is_goods::INT) / nullif(sum({_SOLD} * is_priced::INT), 0))",
        return_rate_percent=f"percent(sum(returns), {_BEFORE_RETURNS})",
        discount_rate_percent="percent(sum(discounts), sum(gross_sales))",
        share_percent="percent(sum(net_sales), (SELECT sum(net_sales) FROM chosen))",
    ),
    **_where_known(
        _HAS_MARGIN,
        cost_of_goods=f"money({_COST})",
        margin=f"money({_COSTED_SALES} - {_COST})",
        margin_percent=f"percent({_COSTED_SALES} - {_COST}, {_COSTED_SALES})",
    ),
    **_where_known(
        f"{_HAS_MARGIN} AND {_UNCOSTED} > 0",
        cost_coverage_percent=f"least(percent(sum({_SOLD}) - {_UNCOSTED}, sum({_SOLD})), 99.9)",
    ),
}
# What `contains` searches besides the key.
_NAMES = {
    "product": "concat_ws(' - ', product_family, size || ' / ' || color)",
    "country": "MAP {'DE': 'Germany', 'FR': 'France', 'US': 'United States'}[country]",
    "week": "week || ' to ' || (week::DATE + 6)",
}
_MONEY = "DECIMAL(18, 6)"
_TYPES = {
    **dict.fromkeys(["placed_at", "returned_at", "refunded_at"], "TIMESTAMP"),
    **dict.fromkeys(["discount", "shipping", "tax", "line_discount", "part_of_total"], _MONEY),
    **dict.fromkeys(["quantity", "unit_price", "compare_at", "cost"], _MONEY),
    **dict.fromkeys(["position", "refunded_line"], "INT"),
    "tags": "TEXT[]",
}


def _order(order):
    own = "number placed_at status currency payment_status discount shipping tax".split()  # noqa: SIM905
    labels = ("channel", "location", "payment_method", "discount_code")
    return (
        {name: getattr(order, name) for name in own}
        | {name: getattr(order, name) or None for name in labels}
        | {name: getattr(order.buyer, name) or None for name in ("country", "region", "city")}
        | {"customer": order.buyer.id or (f"name:{order.buyer.name}" if order.buyer.name else None)}
    )


def _line(order, position, line):
    own = {name: getattr(line, name) for name in ("quantity", "unit_price", "compare_at", "returned_at")}
    place = {"number": order.number, "position": position}
    return own | place | {"sku": line.item.sku, "line_discount": line.discount}


def _refund(order, refund):
    return {
        "number": order.number,
        "refunded_at": refund.at,
        "refunded_line": refund.lines[0].line if refund.lines else None,
        "part_of_total": None if refund.lines else refund.amount / order.total,
    }


def _product(product):
    own = ("sku", "title", "category", "vendor", "supplier", "kind", "cost")
    size, color = product.options or (None, None)
    looks = {"size": size, "color": color, "tags": product.tags or [None]}
    return {name: getattr(product, name) or None for name in own} | looks


def _holds(field, op, values):
    key = "coalesce(each, '')"
    tests = [f"{key} = '{value}'" for value in values]
    if op == "contains":
        texts = {key, _NAMES.get(field, key)}
        tests = [f"coalesce({text} ILIKE '%{value}%', false)" for text in texts for value in values]
    keys = "tags" if field == "tag" else f'["{field}"]'
    return f"len([each FOR each IN {keys} IF {' OR '.join(tests)}]) {'=' if op == 'not_in' else '>'} 0"


class Books:
    def __init__(self, orders, products):
        self._database = duckdb.connect(config={"threads": 1})
        tables = {
            "orders": [_order(order) for order in orders],
            "lines": [_line(order, *each) for order in orders for each in enumerate(order.lines)],
            "refunds": [_refund(order, refund) for order in orders for refund in order.refunds],
            "products": [_product(product) for product in products],
        }
        for table, rows in tables.items():
            shape = json.dumps([{name: _TYPES.get(name, "TEXT") for name in rows[0]}])
            self._database.execute(
                f"CREATE TABLE {table} AS SELECT unnest(from_json(?, '{shape}'), max_depth := 2)",
                [json.dumps(rows, default=str)],
            )
        self._database.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))

    def rows(self, sql):
        cursor = self._database.execute(sql)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def keys(self, dimension):
        found = "unnest(tags)" if dimension == "tag" else f'"{dimension}"'
        return sorted(row["k"] or "" for row in self.rows(f"SELECT DISTINCT {found} AS k FROM facts"))

    def figures(self, start, end, where=(), by=(), as_placed=False):
        """Every measure, by the groups' keys. A condition on tags also chooses which of them have rows."""
        tests = [f"date >= '{start}' AND date < '{end}'", *(_holds(**each) for each in where)]
        tests += ["counted IS NOT NULL"] if as_placed else []
        of_tags = [_holds(**each | {"field": "tag_"}) for each in where if each["field"] == "tag"]
        source = "chosen"
        if "tag" in by:
            tagged = "SELECT *, unnest(tags) AS tag, unnest(tags) AS tag_ FROM chosen"
            source = f"(FROM ({tagged}) WHERE {' AND '.join(of_tags) or 'true'})"
        keys = [f'"{name}" AS key_{at}' for at, name in enumerate(by)]
        figures = [f"({sql})::DOUBLE AS _{name}" for name, sql in MEASURES.items()]
        grouped = "GROUP BY " + ", ".join(f"key_{at}" for at in range(len(by))) if by else ""
        found = self.rows(
            f"WITH chosen AS (FROM facts WHERE {' AND '.join(tests)}) "
            f"SELECT {', '.join(keys + figures)}, list(DISTINCT counted) AS numbers FROM {source} "
            f"{grouped} HAVING count(*) > 0"
        )
        return {
            tuple(row[f"key_{at}"] for at in range(len(by))): {name: row[f"_{name}"] for name in MEASURES}
            | {"numbers": set(row["numbers"]) - {None}}
            for row in found
        }
