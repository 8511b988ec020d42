"""What a view shows, read as a merchant would."""

import pytest

# One worker starts the browser for a module, and no other module's test runs in between.
IN_A_BROWSER = pytest.mark.xdist_group("views")
# A call of each tool that has a view, with a chart in its reply.
QUESTIONS = [
    ("get_briefing", {}),
    ("sales_report", {"group_by": "week", "period": "last_90_days", "compare": "previous_year"}),
    ("sales_report", {"group_by": "product", "period": "last_month", "compare": "previous_period"}),
    ("sales_report", {"group_by": "category", "then_by": "month"}),
    ("profit_report", {"group_by": "channel"}),
    ("explain_sales_change", {"measure": "net_profit"}),
    ("customer_report", {}),
    ("forecast_demand", {}),
    ("forecast_demand", {"sku": "prod_010"}),
    ("plan_purchases", {"budget": 2000}),
]


def dollars(amount, signed=False):
    return f"{'−' if amount < 0 else '+' if signed and amount else ''}${abs(amount):,.2f}"


def tiles(view):
    """Each tile's lines, by its title."""
    texts = (tile.splitlines() for tile in view.locator(".tiles > div").all_inner_texts())
    return {title: lines for title, *lines in texts}


def spots(view, figure=0):
    return view.locator("figure").nth(figure).locator(".spots button")


def said(view, figure=0):
    """What each point, bar or cell says of itself."""
    return spots(view, figure).evaluate_all("all => all.map(each => each.ariaLabel)")


def table(view, title=""):
    """The first table with this in its title, as a row of cells by heading."""
    rows = "found => [...found.rows].map(row => [...row.cells].map(cell => cell.textContent))"
    head, *body = view.locator(f'section[aria-label*="{title or "as a table"}"] table').first.evaluate(rows)
    return [dict(zip(head, row, strict=True)) for row in body]


def boxes(view, figure=0):
    """The left and right ends of the bars of a chart's first set."""
    bars = view.locator("figure").nth(figure).locator('svg [aria-label="rect"]').first.locator("> *")
    return bars.evaluate_all("all => all.map(each => each.getBBox()).map(box => [box.x, box.x + box.width])")


def notes(view):
    return view.get_by_role("list", name="Notes").get_by_role("listitem").all_inner_texts()


def as_shown(given):
    return [note.replace("`", "") for note in given]
