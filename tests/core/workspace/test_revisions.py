"""Ids, aliases, saved names, squashing, expiry and the log."""

import random
from datetime import datetime, timedelta

import pytest
import time_machine

import tango_core
from tango_core import BadRequest, NotAllowed
from tango_core.workspace.models.filters import FilterQuery, NewFilter, SavingFilter
from tango_core.workspace.models.log import NextPage
from tango_core.workspace.names import Owner
from tango_core.workspace.objects.steps import OBJECT
from tango_core.workspace.revisions import Revisions
from tango_core.workspace.settings import Settings
from tango_core.workspace.stores.memory import MemoryStore
from tests.calls import ask
from tests.core.workspace.steps import filtered, refusal, where

pytestmark = pytest.mark.one_engine
CHEAP, TECH = where("price", "less_than", 30), where("category", value="tech")


def described(reference, **arguments):
    return ask("filter_inspect", filter_id=reference, **arguments)["description"].removeprefix("All products")


def test_an_id_keeps_its_meaning_and_an_alias_moves_on():
    start = filtered("products", alias="mine")
    ask("filter_add", filter_id="MINE", condition=CHEAP)
    branch = ask("filter_add", filter_id=start, condition=TECH)
    side = ask("filter_add", filter_id="mine", condition=TECH, alias="side")
    assert (described(start), described("mine")) == ("", " where price is under 30")
    assert (described(branch["filterId"]), branch["parentId"]) == (" where category is 'tech'", start)
    assert (
        described("side") == described(side["filterId"]) == " where price is under 30 and category is 'tech'"
    )


def test_sessions_share_only_saved_names():
    hidden = filtered("products", CHEAP, alias="mine")
    for reference in (hidden, "mine"):
        assert "another `session_id`" in refusal("filter_inspect", filter_id=reference, session_id="other")
    ask("filter_save", filter_id="mine", name="Cheap")
    ask("filter_add", filter_id="cheap", condition=TECH, session_id="other")
    assert described("Cheap", session_id="other") == " where price is under 30"
    assert "give `replace`" in refusal("filter_save", filter_id=filtered("orders"), name="cheap")
    assert "for the `filter` tools" in refusal("object_get", object_id=hidden)


def test_a_read_only_user_cannot_take_over_anothers_shared_name():
    ask("filter_save", filter_id=filtered("products", CHEAP), name="Cheap", scope="shared")
    guest = tango_core.open_shop(read_only=True, user="guest").workspace
    own = guest.filter_init(NewFilter(table="orders")).filter_id
    with pytest.raises(NotAllowed, match="Someone else"):
        guest.filter_save(SavingFilter(filter_id=own, name="cheap", scope="shared", replace=True))
    assert guest.filter_inspect(FilterQuery(filter_id="cheap")).table == "products"


@pytest.mark.parametrize("seed", range(4))
def test_squashing_changes_no_result(seed):
    def states(squash_after):
        chance = random.Random(seed)
        with MemoryStore().writing() as transaction:
            revisions = Revisions(transaction, Owner(), Settings(object_squash_after=squash_after))
            ids = [revisions.start(OBJECT, {"data": {"list": []}}, "start").id]
            for number in range(250):
                parent = revisions.open(OBJECT, ids[-1] if chance.random() < 0.97 else chance.choice(ids))
                removes = parent.state["data"]["list"] and chance.random() < 0.3
                step = {
                    "values": {
                        chance.choice("abc"): chance.choice([None, number, {str(number % 3): number}])
                    },
                    "operations": [
                        {"op": "remove" if removes else "add", "path": "/list/0", "value": [number]}
                    ],
                }
                ids.append(revisions.step(parent, step, "step").id)
            squashes = sum(revisions.known(each).squashed is not None for each in ids)
            return [revisions.open(OBJECT, each).state for each in ids], squashes

    plain, none = states(1_000)
    assert none == 0
    for squash_after in (1, 2, 15):
        squashed, some = states(squash_after)
        assert squashed == plain and some


def test_filters_squash_after_20_steps_and_objects_after_15_unless_set(configure):
    def squashes(tool, steps, **arguments):
        return [number for number in range(1, steps + 1) if ask(tool, **arguments)["squashed"]]

    filtered("products", alias="f")
    ask("object_init", schema_name="product", alias="o")
    assert squashes("filter_add", 21, filter_id="f", condition=CHEAP) == [20]
    assert squashes("object_patch", 16, object_id="o", values={"sku": "A"}) == [15]
    configure("settings.json", {"filter_squash_after": 3, "page_size": 2, "max_page_size": 4})
    assert squashes("filter_add", 5, filter_id="f", condition=CHEAP) == [2, 5]
    assert [ask("filter_execute", filter_id="f", limit=limit)["count"] for limit in (None, 9)] == [2, 4]
    configure("settings.json", {"page_size": "many"})
    assert "settings.json, at `page_size`" in refusal("filter_init", table="orders")


def test_what_is_not_saved_expires_and_makes_room(configure):
    configure("settings.json", {"max_revisions": 3})
    idle = filtered("products", CHEAP, alias="idle")
    ask("filter_save", filter_id=filtered("products"), name="kept")
    assert "is full" in refusal("filter_init", table="orders")
    with time_machine.travel(datetime.now() + timedelta(31)):
        assert "may have expired" in refusal("filter_inspect", filter_id=idle)
        filtered("products", TECH)
        assert [each["name"] for each in ask("middleware_list")["names"]] == ["kept"]


def test_collecting_keeps_what_is_named_or_listed():
    listed, dropped, _ = (
        filtered("products", CHEAP),
        filtered("products", TECH),
        filtered("orders", alias="named"),
    )
    draft = ask("object_init", schema_name="product")["objectId"]
    assert ask("filter_gc")["removed"] == 0
    assert ask("filter_gc", keep=[listed]).items() >= {"removed": 2, "kept": 3}.items()
    assert described(listed) and ask("object_get", object_id=draft)["data"] == {}
    assert "No filter" in refusal("filter_inspect", filter_id=dropped)


def test_a_full_workspace_can_be_cleared_of_any_kind_and_session(configure):
    configure("settings.json", {"max_revisions": 3})
    ask("event_save", log_id=ask("event_start")["logId"], name="kept")
    ask("event_start")
    ask("form_init", form_name="return_intake", alias="f", session_id="other")
    assert "`middleware_gc` makes room" in refusal("event_start")
    assert [ask("middleware_gc", everything=everything)["removed"] for everything in (False, True)] == [1, 1]
    assert ask("event_read", log_id="kept")["count"] == 0


def test_the_log_pages_from_the_tip_with_signed_tokens(monkeypatch):
    filtered("products", *(where("stock", "not_equals", n) for n in range(4)), alias="f")
    page = ask("log_open", type="filter", id_or_alias="f", limit=2)
    token, summaries = page["nextPageToken"], []
    ask("filter_add", filter_id="f", condition=TECH)
    while summaries.extend(each["summary"] for each in page["entries"]) or page["nextPageToken"]:
        page = ask("log_next", page_token=page["nextPageToken"])
    assert summaries == [*(f"stock is not {n}" for n in (3, 2, 1, 0)), "All products"]
    assert page["totalMatches"] == 5

    for at, letter in enumerate(token):
        altered = token[:at] + ("7" if letter != "7" else "é") + token[at + 1 :]
        assert "altered" in refusal("log_next", page_token=altered)
    with pytest.raises(BadRequest, match="another user"):
        tango_core.open_shop(user="other").workspace.log_next(NextPage(page_token=token))
    monkeypatch.setenv("LOG_SERVICE_SECRET", "another key")
    assert "altered" in refusal("log_next", page_token=token)
