"""The suggested questions are only those that the shop's data can answer."""

from datetime import date, timedelta

import pytest

import tango_core

HEADER = "order_id,date,sku,name,quantity,unit_price\n"
STOCK = "sku,name,stock,cost,price\nMUG,Mug,40,4,10\n"


@pytest.fixture
def suggested(tmp_path):
    def suggested(*tables):
        paths = [tmp_path / f"table{number}.csv" for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            path.write_text(table)
        tango_core.import_files(paths, currency="EUR")
        return tango_core.open_shop().first_questions().questions

    return suggested


def daily_sales(last_day, days, name="Mug"):
    return HEADER + "".join(f"{days - n},{last_day - timedelta(n)},MUG,{name},1,10\n" for n in range(days))


def test_an_old_export_is_asked_about_its_whole_months_and_not_about_reordering(suggested):
    assert suggested(daily_sales(date(2024, 4, 10), 100), STOCK) == [
        "How did my sales in March 2024 compare with February 2024, and why?",
        "Which products made me the most profit in March 2024?",
        'How has "Mug" sold, month by month?',
    ]


def test_reordering_needs_recent_sales_and_stock(suggested):
    sales = daily_sales(date.today(), 70)
    assert not any("reorder" in each or "profit" in each for each in suggested(sales))
    assert suggested(sales, STOCK)[1] == 'When will "Mug" run out, and how many should I reorder?'


def test_a_few_days_are_named_and_an_email_address_is_not(suggested):
    questions = suggested(daily_sales(date(2024, 4, 10), 3, "Mug for ann@example.com"))
    assert questions[0] == "What were my sales from 8 April 2024 to 10 April 2024, and what sold best?"
    assert len(questions) == 3 and "@" not in "".join(questions)


def test_one_day_has_no_course(suggested):
    assert not any("day by day" in each for each in suggested(daily_sales(date(2024, 4, 10), 1)))


def test_a_marketplaces_long_titles_are_asked_about_without_being_quoted(suggested):
    questions = suggested(daily_sales(date(2024, 4, 10), 100, "Mug " + "handmade gift " * 8))
    assert questions[1] == "Which products sold best in March 2024?"


def test_products_alone_are_asked_nothing_about_sales(suggested):
    assert suggested(STOCK) == [
        "Which products are low on stock?",
        "What is my stock worth at cost?",
        'How many of "Mug" do I have in stock?',
    ]
