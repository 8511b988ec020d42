import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.domain.errors import BadRequest
from tango_core.domain.pages import MAX_REPLY_CHARACTERS, MAX_ROWS, ROW_BUDGET, Pager
from tango_core.domain.replies import Model, PagedQuery, PagedReply


class Search(PagedQuery):
    words: str | None = None


class OtherSearch(Search):
    pass


class Row(Model):
    row_number: int
    text: str = ""


class Rows(PagedReply):
    rows: list[Row]


def numbered(texts):
    return [Row(row_number=number, text=text) for number, text in enumerate(texts)]


def ask(rows, query, shop="demo", revision=1):
    pager = Pager(query, shop, revision)
    page, fields = pager.take(rows[pager.window], len(rows))
    return Rows(shop=shop, currency="USD", as_of=None, notes=pager.notes, rows=page, **fields)


def pages(rows, limit=None):
    replies = [ask(rows, Search(limit=limit))]
    while cursor := replies[-1].next_cursor:
        assert len(replies) < len(rows), "paging does not move on"
        replies.append(ask(rows, Search(limit=limit, cursor=cursor)))
    return replies


# Escaped, these characters take 1, 2, 6 and 12 places.
TEXTS = st.builds(str.__mul__, st.sampled_from('a"é🙂'), st.integers(0, 1_500))


@given(st.lists(TEXTS, max_size=60), st.none() | st.integers(1, 1_000))
def test_every_row_comes_once_and_every_reply_fits(texts, limit):
    rows = numbered(texts)
    replies = pages(rows, limit)
    assert [row for reply in replies for row in reply.rows] == rows
    for reply in replies:
        as_sent = reply.model_dump(mode="json")
        assert len(json.dumps(as_sent["rows"])) <= ROW_BUDGET
        assert len(json.dumps(as_sent)) <= MAX_REPLY_CHARACTERS
        assert reply.count == len(reply.rows) <= (limit or MAX_ROWS)
        assert reply.total_matches == len(rows)
        assert bool(reply.notes) == bool(reply.next_cursor)


def test_no_match_is_one_empty_page():
    (reply,) = pages([])
    assert (reply.count, reply.total_matches, reply.next_cursor, reply.notes) == (0, 0, None, [])


def test_a_huge_limit_still_pages():
    assert [reply.count for reply in pages(numbered([""] * 1_000), limit=10**9)] == [400, 400, 200]


def test_a_row_over_the_budget_comes_alone_rather_than_never():
    assert [reply.count for reply in pages(numbered(["", "x" * ROW_BUDGET, "", ""]))] == [1, 1, 2]


@pytest.fixture
def rows():
    return numbered("abcde")


@pytest.fixture
def cursor(rows):
    return ask(rows, Search(words="mug", limit=2)).next_cursor


def test_the_limit_may_change_between_pages(rows, cursor):
    reply = ask(rows, Search(words="mug", limit=1, cursor=cursor))
    assert reply.rows == [rows[2]]
    assert reply.notes == ["Rows 3 to 3 of 5; `nextCursor` gives more."]


def test_a_cursor_from_elsewhere_is_refused(rows, cursor):
    for query, shop in [
        (Search(words="tee", cursor=cursor), "demo"),
        (OtherSearch(words="mug", cursor=cursor), "demo"),
        (Search(words="mug", cursor=cursor), "another"),
        (Search(words="mug", cursor="2"), "demo"),
    ]:
        with pytest.raises(BadRequest, match="leave `cursor` out"):
            ask(rows, query, shop)


def test_a_shop_that_shrank_between_pages_ends_the_list_with_a_note(rows, cursor):
    reply = ask(rows[:1], Search(words="mug", cursor=cursor), revision=2)
    assert (reply.count, reply.next_cursor) == (0, None)
    assert "shop changed" in reply.notes[0]
