"""What a file asks, and that each answer gives the figures that it promised."""

import pytest

import tango_core
from tango_core import TangoError
from tango_core.domain.import_questions import ColumnsQuestion
from tango_core.sales.models import SalesReportQuery
from tango_core.shops import registry
from tango_core.shops.shop_list import copy_shop
from tango_core.sources.files import ReadOptions

HEADER = "order_id,date,name,quantity,unit_price"
DATES = f"{HEADER}\n1,01/02/2026,Mug,1,5\n2,03/02/2026,Cap,1,5\n3,05/02/2026,Mug,1,5\n"


class Import:
    def __init__(self, folder, files, **arguments):
        self.paths, self.answers, self.arguments = [folder / name for name in files], [], arguments
        for path, text in zip(self.paths, files.values(), strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def run(self):
        options = ReadOptions(chosen=self.answers)
        return tango_core.import_files(self.paths, options=options, **self.arguments)

    @property
    def questions(self):
        with pytest.raises(TangoError) as caught:
            self.run()
        assert all("--" not in repr(each) for each in caught.value.questions)
        return caught.value.questions

    @property
    def outcomes(self):
        return {choice.label: choice.outcome for choice in self.questions[0].choices}

    def choose(self, *labels):
        for question, label in zip(self.questions, labels, strict=True):
            self.answers += [next(each.answer for each in question.choices if label in each.label)]
        return self

    @property
    def shop(self):
        return tango_core.open_shop(self.run().shop)

    @property
    def net_sales(self):
        return self.shop.sales_report(SalesReportQuery()).totals.net_sales


@pytest.fixture
def start(tmp_path):
    def start(files, **arguments):
        return Import(tmp_path, files if isinstance(files, dict) else {"sales.csv": files}, **arguments)

    return start


def test_dates_are_shown_in_both_readings(start):
    work = start(DATES)
    assert work.questions[0].sample == (
        ("Row", "order_id", "name", "date"),
        (("2", "1", "Mug", "01/02/2026"), ("3", "2", "Cap", "03/02/2026"), ("4", "3", "Mug", "05/02/2026")),
    )
    assert work.outcomes == {
        "Day first": "1 Feb 2026 · 3 Feb 2026 · 5 Feb 2026",
        "Month first": "2 Jan 2026 · 2 Mar 2026 · 2 May 2026",
    }
    assert registry.shop_names() == ["demo"]
    assert str(work.choose("Month first").shop.status().last_order_date) == "2026-05-02"


def test_an_answer_does_not_pass_to_a_file_of_another_kind(start):
    work = start({"a.csv": DATES, "b.csv": f"{HEADER},city\n9,07/01/2026,Pen,1,5,Oslo\n"}).choose("Day first")
    assert "b.csv" in work.questions[0].cause
    status = work.choose("Month first").shop.status()
    assert (str(status.first_order_date), str(status.last_order_date)) == ("2026-02-01", "2026-07-01")


def test_files_with_one_header_ask_once_and_one_that_decides_keeps_its_order(start):
    others = {"b.csv": f"{HEADER}\n8,02/01/2026,Pen,1,5\n", "c.csv": f"{HEADER}\n9,03/25/2026,Pen,1,5\n"}
    status = start({"a.csv": DATES, **others}).choose("Day first").shop.status()
    assert (str(status.first_order_date), str(status.last_order_date)) == ("2026-01-02", "2026-03-25")


@pytest.mark.parametrize(
    "rows",
    [
        "1,01/02/2026,Mug,1,5\n2,13/02/2026,Mug,1,5\n3,02/13/2026,Mug,1,5\n",
        '1,2026-02-01,Mug,1,1.234\n2,2026-02-01,Mug,1,"2,5"\n3,2026-02-01,Mug,1,2.5\n',
    ],
)
def test_nothing_is_asked_that_no_answer_would_settle(start, rows):
    assert not start(f"{HEADER}\n{rows}").questions


def test_a_short_year_offers_only_what_the_file_allows(start):
    work = start(f"{HEADER}\n1,01-02-26,Mug,1,5\n2,25-02-26,Mug,1,5\n")
    assert list(work.outcomes) == ["Day first"] and "start with the year" in work.questions[0].cause


def test_the_decimal_mark(start):
    work = start(f"{HEADER}\n1,2026-02-01,Mug,1,1.250\n")
    assert work.outcomes == {"The point": "1.25", "The comma": "1250"}
    assert work.choose("comma").net_sales == 1250


def test_each_unknown_status_is_a_question_with_its_own_rows(start):
    rows = "1,2026-02-01,Mug,1,10,7\n2,2026-02-01,Cap,1,20,Muster\n3,2026-02-02,Pen,1,40,7\n"
    work = start(f"{HEADER},status\n{rows}")
    assert [[row[2] for row in each.sample.rows] for each in work.questions] == [["Mug", "Pen"], ["Cap"]]
    assert work.choose("A sale", "quote").net_sales == 50


@pytest.mark.parametrize(("label", "net"), [("off the line", 70), ("percentage", 72)])
def test_a_discount_comes_to_what_its_choice_shows(start, label, net):
    work = start(f"{HEADER},discount\n1,2026-02-01,Mug,2,40,10\n2,2026-02-01,Cap,1,0.00,0\n")
    assert [each for name, each in work.outcomes.items() if label in name] == [f"comes to {net}.00"]
    assert work.choose(label).net_sales == net


@pytest.mark.parametrize(("label", "net"), [("already off", 80), ("each unit", 60)])
def test_a_total_that_lacks_the_discount(start, label, net):
    work = start(f"{HEADER},discount,line_total\n1,2026-02-01,Mug,2,40,10,80\n")
    assert [each for name, each in work.outcomes.items() if label in name] == [f"comes to {net}.00"]
    assert work.choose(label).net_sales == net


def test_a_discount_above_the_goods(start):
    work = start(f"{HEADER},discount amount\n1,2026-02-01,Mug,1,8,25\n")
    assert work.outcomes["A percentage: 15 is 15%"] == "comes to 6.00"
    assert work.choose("percentage").net_sales == 6


@pytest.mark.parametrize(("label", "net"), [("quantities", 20), ("line_total", 2000)])
def test_a_total_that_nothing_explains(start, label, net):
    work = start(f"{HEADER},line_total\n1,2026-02-01,Mug,2,10,2000\n")
    assert [each for name, each in work.outcomes.items() if label in name] == [f"comes to {net:,}.00"]
    assert work.choose(label).net_sales == net


@pytest.mark.parametrize(("label", "net"), [("went back", 15.5), ("unread", 20)])
def test_a_mark_that_is_neither_yes_nor_no(start, label, net):
    assert start(f"{HEADER},refunded\n1,2026-02-01,Mug,2,10,4.50\n").choose(label).net_sales == net


def test_an_encoding_is_chosen_by_its_words_and_leaves_other_files_alone(start):
    files = {"a.csv": "sku,name,price\nA,Čaj,4\n".encode("cp1250"), "b.csv": "sku,name,stock\nB,Café,1\n"}
    work = start(files)
    assert work.outcomes["Central European (Windows)"] == "Čaj"
    assert work.outcomes["Western European (Windows)"] == "Èaj"
    products = work.choose("Central").shop.catalogue()
    assert "Čaj" in repr(products) and "Café" in repr(products)


@pytest.mark.parametrize(("last", "central"), [("Tee", None), ("Čaj", "Tässe · grün · Čaj")])
def test_no_two_encodings_look_alike(start, last, central):
    work = start(f"name,price\nTässe,1\ngrün,1\nGröße,1\nCafé,1\n{last},1\n".encode("cp1250"))
    assert len(set(work.outcomes.values())) == len(work.outcomes)
    assert work.outcomes.get("Central European (Windows)") == central


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_wide_text(start, encoding):
    work = start(f"{HEADER}\n1,2026-02-01,Mug,2,10\n".encode(encoding))
    assert work.outcomes["UTF-16"].startswith("order_id,date")
    assert work.choose("UTF-16").net_sales == 20


def test_columns_are_asked_for_with_their_cells_and_no_email_address(start):
    work = start("Beleg;Tag;Artikel;Menge;Preis;Kunde\n1;31.01.2026;Tasse;2;10,50;ann@example.com\n")
    [question] = work.questions
    assert isinstance(question, ColumnsQuestion)
    assert question.sample.rows == (("1", "31.01.2026", "Tasse", "2", "10,50", "(email)"),)
    named = {"order_id": "Beleg", "date": "Tag", "name": "Artikel", "quantity": "Menge", "price": "Preis"}
    work.answers += question.answers(named)
    assert work.net_sales == 21


def test_a_text_is_no_table_to_ask_about(start):
    assert not start("Dear customer\nThank you\n").questions


@pytest.mark.parametrize(("label", "currency"), [("Euros", "EUR"), ("Leave it open", "XXX")])
def test_a_new_shop_asks_for_its_currency_where_someone_can_answer(start, label, currency):
    work = start(f"{HEADER}\n1,2026-02-01,Mug,2,10\n", needs_currency=True)
    assert work.questions[0].sample.rows == (("1", "2026-02-01", "20.00"),)
    assert registry.shop_names() == ["demo"]
    assert work.choose(label).run().currency == currency


def test_stock_alone_needs_no_currency(start):
    assert start("sku,name,stock\nMUG,Mug,4\n", needs_currency=True).shop.status().stock_units == 4


@pytest.mark.parametrize(("label", "net"), [("corrected", 30), ("start again", 60)])
def test_orders_that_look_like_stored_ones(start, label, net):
    start({"a.csv": f"{HEADER}\n7,2026-02-03,Mug,1,10\n8,2026-02-04,Cap,1,20\n"}).run()
    work = start({"b.csv": f"{HEADER}\n7,2026-03-13,Mug,1,10\n8,2026-03-14,Cap,1,20\n"})
    assert work.questions[0].sample.rows[0] == ("7", "Mug", "2026-03-13", "2026-02-03")
    assert work.choose(label).net_sales == net


def test_a_series_that_is_in_two_channels(start, bring):
    for channel in ("stall", "web"):
        bring("sales.csv", f"{HEADER}\n1,2026-02-03,Mug,1,10\n", channel=channel)
    work = start(f"{HEADER}\n2,2026-02-04,Mug,1,30\n").choose("web")
    assert work.shop.sales_report(SalesReportQuery(channel="web")).totals.net_sales == 40


def test_which_of_several_shops(start, bring):
    bring("sales.csv", f"{HEADER}\n1,2026-02-03,Mug,1,10\n", shop="one")
    copy_shop("one", "two")
    registry.use_shop("demo")
    assert start(f"{HEADER}\n2,2026-02-04,Mug,1,30\n").choose("two").run().shop == "two"


def test_another_shops_export_can_go_into_a_new_shop(start, bring):
    header = (
        "Name,Id,Financial Status,Currency,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price"
    )
    bring("orders.csv", f"{header}\n#1,111,paid,EUR,10,2026-02-03 10:00:00 +0100,1,Mug,10\n")
    work = start(f"{header}\n#1,222,paid,EUR,20,2026-04-05 10:00:00 +0100,1,Cap,20\n")
    assert [row[2] for row in work.questions[0].sample.rows] == ["2026-04-05", "2026-02-03"]
    work.answers.append(work.questions[0].other.answer._replace(value="other"))
    assert work.run().shop == "other"
