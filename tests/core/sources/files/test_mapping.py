from tango_core.shops import registry
from tests.calls import ask
from tests.support import tango_here, tango_json

GERMAN = "Verkäufe 2026\n\nBeleg;Tag;Artikel;Menge;Preis, netto;Price\n{};31.01.2026;Tasse;2;10,50;99\n"
MAP = ["--map", "order_id=Beleg,date=tag", "--map", "name=Artikel", "--map", "quantity=Menge"]
MAP += ["--map", "unit_price=Preis, netto"]


def test_columns_are_named_previewed_and_remembered(tmp_path):
    (path := tmp_path / "verkauf.csv").write_text(GERMAN.format(1), "utf-8")
    assert "--map quantity=Menge" in tango_here("import", path, code=1).stderr
    assert "They have: Beleg" in tango_here("import", path, "--map", "quantity=Anzahl", code=1).stderr
    assert "Choose from" in tango_here("import", path, "--map", "menge=Menge", code=1).stderr

    preview = tango_json("import", path, *MAP, "--dry-run", "--json")
    assert (preview["totals"]["netSales"], preview["files"][0]["columns"]["quantity"]) == (21, "Menge")
    assert registry.shop_names() == ["demo"]
    tango_here("import", path, code=1)

    tango_here("import", path, *MAP)
    path.write_text(GERMAN.format(2), "utf-8")
    assert "read as mapped" in tango_here("import", path).stdout
    assert ask("sales_report")["totals"]["netSales"] == 42
