import pytest

from tango_core import BadRequest
from tango_core.domain.sizes import size_order
from tests.calls import ask, every_row, notes
from tests.core.planning.shops import CURVE, day, forecasts, planned, sizes, sizes_selling
from tests.records import line, order, product, shop_with


def test_a_sold_out_size_keeps_its_share_of_a_style_that_has_grown_since():
    def units(ago, size):
        return CURVE[size] * (1 if ago > 50 else 0 if size == "M" else 3)

    shop_with(*sizes("Tee", S=90, M=0, L=90, XL=90), *sizes_selling("Tee", units))
    reply = ask("forecast_demand", style="tee", days=10)
    [style] = reply["styles"]
    assert [each["size"] for each in style["sizes"]] == list(CURVE) and style["missingSizes"] == ["M"]
    assert 28 < style["sizes"][1]["sharePercent"] < 45 and style["sizes"][1]["expectedUnits"] > 65
    assert style["expectedUnits"] == pytest.approx(sum(x["expectedUnits"] for x in reply["forecasts"]))
    assert sum(x["expectedUnits"] for x in style["detail"]["weeks"]) == pytest.approx(
        style["expectedUnits"], abs=0.1
    )
    assert "Tee lacks M" in notes(reply)


def test_a_slow_size_is_not_dead_while_its_style_sells():
    shop_with(
        *sizes("Tee", S=1, M=9, L=9, XL=1),
        *sizes_selling("Tee", lambda ago, size: size in "ML" or (size, ago) == ("S", 110)),
    )
    assert all(row["basis"] == "history" and row["expectedUnits"] > 0 for row in forecasts().values())


def test_the_plan_has_a_row_with_a_size_grid_for_each_style():
    shop_with(
        *sizes("Tee", XL=500, S=0, L=10, M=500),
        product("MUG", stock=0),
        *sizes_selling("Tee", lambda ago, size: CURVE[size]),
        *(order(ago, f"{day(-ago)}T23:59", line("MUG")) for ago in range(1, 99)),
    )
    lines = planned()
    tee, mug = every_row("plan_purchases", "styles", show="styles", limit=1)
    grid = [(each["size"], each["quantity"]) for each in tee["sizes"]]
    assert grid == [("S", lines["Tee-S"]["quantity"]), ("M", 0), ("L", lines["Tee-L"]["quantity"]), ("XL", 0)]
    assert tee["reason"].startswith("Sold out in S; low in L; would sell about 10 a day")
    assert (mug["sku"], mug["units"], mug["reason"]) == (
        "MUG",
        lines["MUG"]["quantity"],
        lines["MUG"]["reason"],
    )
    assert ask("plan_purchases")["styles"] == [tee, mug]
    assert tee["units"] + mug["units"] == ask("plan_purchases")["totals"]["units"]


def test_the_inventory_report_takes_a_style_and_names_broken_runs():
    shop_with(
        *sizes("Tee", S=5, M=0, L=0, XL=5),
        *sizes("Top", S=0, M=5, L=5, XL=5),
        *sizes("Cap", S=0, M=0, L=0, XL=0),
        *(
            each
            for title in ("Tee", "Top", "Cap")
            for each in sizes_selling(title, lambda ago, size: CURVE[size])
        ),
    )
    [broken] = ask("inventory_report", show="broken")["styles"]
    assert (broken["style"], broken["missingSizes"]) == ("Tee", ["M", "L"])
    assert broken["missingPercent"] == pytest.approx(70, abs=2)
    top = ask("inventory_report", style="Top")
    assert (top["totals"]["stockUnits"], top["styles"][0]["stock"]) == (15, {"S": 0, "M": 5, "L": 5, "XL": 5})
    with pytest.raises(BadRequest, match="There are: Tee"):
        ask("inventory_report", style="Te")


def test_a_new_style_borrows_the_history_of_a_like_one_size_by_size():
    shop_with(
        *sizes("Tee", **CURVE),
        *sizes("New", S=0, M=0, L=0, XXL=0),
        *sizes_selling("Tee", lambda ago, size: CURVE[size]),
    )
    assert "New-M" not in planned()
    assert ask("update_products", products=[{"sku": "New", "sells_like": "Tee"}])["totalEdits"] == 4
    found = forecasts(days=10)
    assert [found[f"New-{x}"]["expectedUnits"] for x in ("S", "M", "XXL")] == pytest.approx(
        [10, 40, 20], rel=0.05
    )
    assert "like Tee - M" in planned()["New-M"]["reason"]
    ask("update_products", products=[{"sku": "New", "clear": ["sells_like"]}])
    assert "New-M" not in planned()


@pytest.mark.parametrize(("own_days", "expected"), [(0, 100), (28, 60), (100, 20)])
def test_a_borrowed_history_gives_way_to_the_products_own(own_days, expected):
    old = [order(ago, f"{day(-ago)}T23:59", line("OLD", 10)) for ago in range(150, 250)]
    steady = [
        order(ago, f"{day(-ago)}T23:59", line("A"), *[line("NEW", 2)] * (ago <= own_days))
        for ago in range(1, 150)
    ]
    shop_with(product("NEW", stock=0), *old, *steady)
    ask("update_products", products=[{"sku": "NEW", "sells_like": "OLD"}])
    assert forecasts(days=10)["NEW"]["expectedUnits"] == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize("name", ["Tee - {}", "Tee {}", "Tee (Blue, {})", "Tee - Blue - {}"])
def test_a_style_is_found_from_plain_names(name):
    shop_with(*(product(size, stock=1, title=name.format(size)) for size in CURVE))
    [style] = ask("inventory_report", style="Tee - Blue" if "Blue" in name else "Tee")["styles"]
    assert list(style["stock"]) == list(CURVE)


def test_sizes_sort_as_on_a_rack():
    rack = ["3XS", "XS", "S", "S/M", "M", "L", "XL", "XXL", "3XL", "6.5", "28", "100", "One size"]
    assert sorted({*rack}, key=size_order) == rack
