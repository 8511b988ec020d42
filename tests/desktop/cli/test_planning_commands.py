import re

import pytest

from tests.calls import ask
from tests.core.planning.shops import day, selling, sizes, sizes_selling
from tests.records import product, shop_with
from tests.support import tango_here, tango_json


@pytest.fixture(autouse=True)
def _shop(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shop_with(
        product("A=1", stock=5, cost=2, vendor="[red]Kiln", title="Mug \x1b[2J"), *selling(**{"A=1": 3})
    )


def test_the_commands_give_their_tools_answers():
    assert tango_json("plan", "--budget", 50, "--json") == ask("plan_purchases", budget=50)
    assert tango_json("forecast", "--days", 21, "--service-level", 90, "--json") == ask(
        "forecast_demand", days=21, service_level=0.9
    )


def test_the_forecast_in_json_has_every_product():
    shop_with(*(product(f"S{number}") for number in range(600)))
    assert len(tango_json("forecast", "--json")["forecasts"]) == 601
    assert "The first 20 of 601. --all" in tango_here("forecast").stdout


def test_tables_show_the_figures_and_keep_text_as_text():
    plan = tango_here("plan", "--budget", 50).stdout
    assert plan.startswith("Order 25 units of 1 product from [red]Kiln for $50.00.") and "\x1b" not in plan
    assert "moving averages" in tango_here("forecast", "--sku", "a=1").stdout
    assert "Fill" in tango_here("forecast", "--backtest").stdout


def test_from_a_lead_time_to_a_received_order(tmp_path):
    tango_here("update", "--supplier", "[red]kiln", "--lead-time", 30)
    assert tango_json("plan", "--json")["lines"][0]["leadTimeDays"] == 30
    assert "12 units for $30.00" in tango_here("purchase", "create", "A=1=12@2.50").stdout
    tango_here("purchase", "export", "po-1", "-o", "order.csv")
    assert ",12,2.50,30.00,USD" in (tmp_path / "order.csv").read_text(encoding="utf-8-sig")
    assert "File exists" in tango_here("purchase", "export", "1", "-o", "order.csv", code=1).stderr
    tango_here("purchase", "receive", "1", "A=1=5")
    assert "partly received" in tango_here("purchase", "list").stdout
    assert tango_json("plan", "--json")["lines"][0]["stock"] == 10


def test_terms_promotions_and_closures_reach_the_plan():
    def quantity():
        return tango_json("plan", "--json")["lines"][0]["quantity"]

    quantities, days = [quantity()], ("--from", day(15), "--to", day(20))
    for command in (
        ("planning", "promotion", *days, "--discount", 30),
        ("planning", "closure", "--supplier", "[red]kiln", "--from", day(18), "--to", day(40)),
        ("update", "--supplier", "[red]kiln", "--min-order-value", 900),
    ):
        tango_here(*command)
        quantities.append(quantity())
    assert quantities == sorted({*quantities}) and "Raised to the minimum order" in tango_here("plan").stdout
    assert "[red]Kiln" in tango_here("planning", "show").stdout
    assert "Removed the promotion" in tango_here("planning", "remove", 1).stdout
    assert "40% of its cost" in tango_here("planning", "set", "--holding-cost", 40).stdout
    assert day(60)[:7] in tango_here("plan", "--show", "cash").stdout


def test_a_style_is_printed_as_a_size_grid():
    shop_with(*sizes("Tee", S=0, M=900), *sizes_selling("Tee", lambda _, size: size in "SM"))
    assert re.search(r"Size +S +M *\n +Stock +0 +900 *\n +Buy +\d+ +·", tango_here("plan").stdout)
    assert "Tee lacks S" in tango_here("forecast", "--style", "tee").stdout
    assert "M: 900" in tango_here("report", "inventory", "--show", "broken").stdout
    assert "Tee - M" in tango_here("plan", "--show", "overstock").stdout


@pytest.mark.parametrize(
    ("command", "code", "advice"),
    [
        ("forecast --days 0", 1, "--days"),
        ("plan --service-level 0.1", 1, "--service-level must be from 0.5"),
        ("plan --budget nan", 1, "--budget"),
        ("update A=1 --lead-time -1", 1, "--lead-time"),
        ("update A=1 --clear colour", 1, "--clear"),
        ("update --cost 3", 2, "Name a product"),
        ("planning promotion --from 2030-01-01 --to 2030-01-05", 1, "--discount-percent"),
        ("update A=1 --order-day mon", 2, "--supplier alone"),
        ("purchase create A", 2, "PRODUCT=QUANTITY"),
        ("purchase receive 7", 1, "no purchase order '7'"),
    ],
)
def test_errors_name_the_option(command, code, advice):
    assert advice in tango_here(*command.split(), code=code).stderr
