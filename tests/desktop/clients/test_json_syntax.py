import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_desktop.clients.json_syntax import Json
from tests.desktop.clients.scene import only_added_to

LOOSE = Json(comments=True, trailing_commas=True)
KEYS = ["servers", "tango"]
ENTRY = {"command": 'C:\\Zoë\'s "apps"\\tango.exe', "args": ["serve"]}

gaps = st.lists(
    st.sampled_from([" ", "\t", "\n", "\r\n", '// "tango": {,\n', "/* }, */", "/*\n // */"]), max_size=2
).map("".join)
words = st.text('a"\\/*{},é\u2028', max_size=4)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(-1.5e30) | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)
servers = st.dictionaries(words | st.just("tango"), values, max_size=3)


@st.composite
def documents(draw):
    def spelt(value):
        if isinstance(value, dict):
            items = [f"{spelt(key)}:{spelt(inner)}" for key, inner in value.items()]
            comma = "," if items and draw(st.booleans()) else ""
            return f"{draw(gaps)}{{{','.join(items)}{comma}{draw(gaps)}}}{draw(gaps)}"
        return draw(gaps) + json.dumps(value, ensure_ascii=False) + draw(gaps)

    settings = draw(st.fixed_dictionaries({}, optional={"a": values, "servers": servers, "z": values}))
    return settings, spelt(settings)


@given(documents())
def test_putting_sets_one_value_and_keeps_the_rest(document):
    settings, text = document
    assert LOOSE.parse(text) == settings
    edited = LOOSE.put(text, KEYS, ENTRY)
    assert LOOSE.parse(edited) == settings | {"servers": settings.get("servers", {}) | {"tango": ENTRY}}
    if "tango" not in settings.get("servers", {}):
        assert only_added_to(text, edited)


@given(documents())
def test_removing_takes_out_one_value(document):
    settings, text = document
    left = LOOSE.remove(text, KEYS)
    if "tango" not in settings.get("servers", {}):
        assert left == text
    settings.get("servers", {}).pop("tango", None)
    assert LOOSE.parse(left) == settings


@given(servers, st.sampled_from([None, 2, "\t"]))
def test_strict_json_stays_strict(others, indent):
    text = json.dumps({"servers": others}, indent=indent)
    edited = Json().put(text, KEYS, ENTRY)
    assert json.loads(edited) == {"servers": others | {"tango": ENTRY}}
    others.pop("tango", None)
    assert json.loads(Json().remove(edited, KEYS)) == {"servers": others}


def test_an_entry_takes_the_files_indent_and_line_breaks():
    text = '{\r\n\t"servers": { // mine\r\n\t\t"a": 1\r\n\t}\r\n}'
    assert LOOSE.put(text, KEYS, {"b": 2}) == (
        '{\r\n\t"servers": { // mine\r\n\t\t"tango": {\r\n\t\t\t"b": 2\r\n\t\t},\r\n\t\t"a": 1\r\n\t}\r\n}'
    )


def test_comments_around_a_removed_entry_stay():
    text = '{"servers": {\n  "a": 1, // first\n  // shop\n  "tango": {}\n  // end\n}}'
    assert LOOSE.remove(text, KEYS) == '{"servers": {\n  "a": 1 // first\n  // shop\n  // end\n}}'


def test_of_two_members_with_one_name_the_last_is_edited_and_both_are_removed():
    text = '{"servers": {"tango": 1, "t\\u0061ngo": 2}}'
    assert json.loads(Json().put(text, KEYS, 3)) == {"servers": {"tango": 3}}
    assert json.loads(Json().remove(text, KEYS)) == {"servers": {}}


@pytest.mark.parametrize(
    "text",
    ["{,}", '{"a": 1,,}', "{a: 1}", "{'a': 1}", '{"a": NaN}', '{"a": “b”}', "[]", '{"a": "', "{} {}", "/*/"],
)
def test_what_no_client_reads_is_refused(text):
    with pytest.raises(ValueError):
        LOOSE.parse(text)


def test_an_unclosed_comment_is_refused_at_its_own_line():
    with pytest.raises(ValueError, match="line 3 column 2"):
        LOOSE.parse('/* a\n */ {"a": 1,\n /* open' + '\n"b": 2, /*' * 50_000)
