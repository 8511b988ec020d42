"""The user's own files as tables."""

import sys

import duckdb
import pytest

from tango_core.workspace.filters.files.cells import confined_to
from tests.calls import ask, notes
from tests.core.workspace.steps import column, filtered, refusal, rows, sums, where

pytestmark = pytest.mark.one_engine
CLEAN = "Day,Campaign,Ad Spend,Paused,ZIP\n2025-01-02,Winter,1200.5,no,01234\n2025-01-13,Sale,0.1,yes,\n"
ROWS = [
    {"day": "2025-01-02", "campaign": "Winter", "ad_spend": 1200.5, "paused": False, "zip": "01234"},
    {"day": "2025-01-13", "campaign": "Sale", "ad_spend": 0.1, "paused": True, "zip": None},
]
SAVED = {
    "ads.csv": CLEAN,
    "Ads.CSV": "\ufeffAds, January;;;;\r\n;;;;\r\nDAY;Campaign;Ad spend;Paused;Zip\r\n"
    "02.01.2025;Winter;1.200,50 €;NO;01234\r\n"
    "\r\n13.01.2025; Sale ;0,10 €;Yes;\r\nTotal;;1.200,60 €;;\r\n",
    "ads.tsv": "day\tcampaign\tad_spend\tpaused\tzip\n1/2/2025\tWinter\t$1,200.50\tfalse\t01234\n"
    "1/13/2025\tSale\t$0.10\ttrue\tn/a\n",
    "ADS.csv": CLEAN.replace("2025-01-02", "45659")
    .replace("2025-01-13", "45670")
    .replace("Sale", "Sale\u200b"),
    "ads.jsonl": '{"day":"2025-01-02","campaign":"Winter","ad_spend":1200.500,"paused":false,'
    '"zip":"01234"}\n\n'
    '{"day":"2025-01-13T10:00:00Z","campaign":"Sale","ad_spend":0.1,"paused":true}\n',
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(name, configure):
    configure(f"tables/{name}", SAVED[name])
    assert rows("ads") == ROWS
    assert rows("ads", where("day", "less_than", "2025-02-01"), aggregates=sums("ad_spend")) == [
        {"ad_spend": 1200.6}
    ]


def test_a_parquet_file_elsewhere_is_registered_by_its_path(configure, tmp_path):
    path = tmp_path / "ads [2025].parquet"
    duckdb.sql(f"FROM '{configure('clean.csv', CLEAN)}'").write_parquet(str(path))
    configure("tables/ads.json", {"path": str(path), "description": "Our adverts"})
    assert rows("ads") == ROWS
    assert ask("filter_about")["available"][-1] == {"name": "ads", "description": "Our adverts"}
    path.write_bytes(path.read_bytes()[:-9])
    assert refusal("filter_init", table="ads").endswith(
        "tables/ads.json: ads [2025].parquet is not whole Parquet."
    )
    path.unlink()
    assert "tables/ads.json, at `path`" in refusal("filter_init", table="ads")


@pytest.mark.parametrize(
    "lines",
    [
        "Campaign,Clicks,Cost|A,10,100.00|B,20,50.00|Total: Campaigns,30,150.00|Total: Account,35,170.00",
        "Day,Campaign,Cost|2024-01-01,A,100.00|2024-01-02,B,50.00|,,150.00",
        "Month,Campaign,Cost|Jan,A,60|Jan,B,40|Jan Total,,100|Feb,A,50|Feb Total,,50|,,150",
        "Product,Cost|Mat,50|Total Gym,50|Rope,50",
        "Product,Cost,Stock|Mat,20,1|Rope,30,1|Total Gym,100,2",
        "Code,Name,Cost|A,Mat,25|B,Rope,25|,Bar,50|D,Ball,50",
        "Day,Cost,,|2024-01-01,100,check,ok|2024-01-02,--,,|2024-01-03,50,,",
        "Campaign,Cost,Clicks,CTR|A,80,10,1.5%|B,70,20,2.5%|,150,30,2.0%",
        "Campaign,Cost,Currency|A,80,USD|B,70,USD|,150,USD",
        "Campaign,Cost,CTR,CPC,ROAS|A,80,1.5,0.4,3|B,70,2.5,0.6,2|Total spend,150,2.0,0.5,2.4",
        "SKU,Qty,Cost|A,1,10|B,1,25|,2,99|C,5,7|D,1,9",
        "Product,Cost,Price|Oral-B,50,3.5|Colgate Total,50,4.25|Ball,50,9",
        "Report,Acme Ltd,,,|Product,Cost,2022,2023,2024|A,100,2,3,4|B,50,4,5,6",
        "Name,Cost,,,|Ann,100,call,back,soon|Bob,50,,,",
        "Report|Acme|2025|Name,Cost|Ann,150",
        "Cost,Cost,cost_2|100%,1,1|50%,2,2",
    ],
)
def test_each_row_of_data_counts_once_and_no_total_does(lines, configure):
    configure("tables/t.csv", lines.replace("|", "\n"))
    assert rows("t", aggregates=sums("cost")) == [{"cost": 150}]


def test_one_files_mistake_touches_no_other_table(configure):
    for name in ("ads.csv", "two.csv", "two.jsonl", "orders.csv"):
        configure(f"tables/{name}", CLEAN)
    described = {each["name"]: each["description"] for each in ask("filter_about")["available"]}
    assert "is one of the shop's tables" in described["orders"] and "is called `two` too" in described["two"]
    assert rows("ads") == ROWS


def test_a_changed_file_is_read_again(configure):
    configure("tables/ads.csv", CLEAN)
    tip = filtered("ads", where("ad_spend", "greater_than", 1))
    configure("tables/ads.csv", CLEAN + "2025-01-14,More,5,no,\nTotal,,1205.6,,\n")
    reply = ask("filter_inspect", filter_id=tip)
    assert reply["matchCount"] == 2 and "Left out: totals row (1)" in notes(reply)


@pytest.mark.parametrize(
    ("cells", "cause", "options", "meant"),
    [
        (
            ["01/02/2025", "03/04/2025"],
            '"date_order": "dmy"',
            {"date_order": "dmy"},
            ["2025-02-01", "2025-04-03"],
        ),
        (["1.234", "2.500"], '"decimal": "comma"', {"decimal": "comma"}, [1234, 2500]),
        (["not stocked", "12"], "'not stocked' is not a number", {"blanks": ["Not stocked"]}, [12, None]),
        (["$5", "€6"], "mixes currencies", None, None),
    ],
)
def test_a_doubtful_column_is_not_guessed(cells, cause, options, meant, configure):
    configure("tables/t.csv", "name;value\n" + "".join(f"x;{cell}\n" for cell in cells))
    assert cause in refusal(
        "filter_execute", filter_id=filtered("t"), aggregates=[{"function": "max", "field": "value"}]
    )
    if options:
        configure("tables/t.json", {"path": "t.csv", **options})
        assert column("value", "t") == meant


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"t.csv": 'a,b\n1,"open\n2,3\n'}, "tables/t.csv: t.csv, row 2: a quote is never closed"),
        ({"t.csv": "a,b\n1,2\n1,2,3\n"}, "row 3: it has 3 cells"),
        ({"t.csv": "a,b\n1,é\n".encode("cp1252")}, '`"encoding": "cp1252"`'),
        ({"t.csv": ""}, "has no header row"),
        ({"t.jsonl": '{"a": 1}\n{"a": \n'}, "one JSON object on each line"),
        ({"t.json": {"path": "t.csv", "sep": ";"}}, "tables/t.json, at `sep`: there is no such key"),
        ({"t.json": {"path": "../../settings.json"}}, "at `path`: it must end in"),
        (
            {"t.json": {"path": "t.csv", "types": {"a": "number"}}, "t.csv": "a,b\nx,y\n"},
            "at `types.a`: 'x' is not a number",
        ),
    ],
)
def test_a_mistake_names_the_file_and_no_path(files, message, configure, home):
    for name, content in files.items():
        configure(f"tables/{name}", content)
    said = refusal("filter_init", table="t")
    assert message in said and str(home) not in said


def test_only_registered_files_can_be_reached(configure):
    registered, other = configure("tables/ads.jsonl", SAVED["ads.jsonl"]), configure("private.csv", CLEAN)
    for name in ("../private", "../private.csv", str(other)):
        assert "There is no table" in refusal("filter_init", table=name)
    with confined_to(registered) as connection:
        for statement in (
            f"FROM '{other}'",
            f"COPY (SELECT 1) TO '{other}'",
            "SET enable_external_access = true",
        ):
            with pytest.raises(duckdb.Error, match=r"Permission|locked"):
                connection.execute(statement)


def test_without_the_extra_csv_still_works(configure, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    configure("tables/ads.csv", CLEAN)
    configure("tables/more.jsonl", SAVED["ads.jsonl"])
    assert rows("ads") == ROWS and "`files` extra" in refusal("filter_init", table="more")
