"""Event logs, their merges, and the stock count."""

import random
from datetime import datetime, timedelta

import pytest
import time_machine

from tests.calls import ask, every_row, notes
from tests.core.workspace.steps import column, refusal
from tests.records import product, shop_with

one_engine = pytest.mark.one_engine


def events(tip):
    return every_row("event_read", "events", log_id=tip)


def values(tip):
    return {each["data"]["key"]: each["data"]["value"] for each in events(tip)}


def changed(tip, **changes):
    """None retracts."""
    ids = {each["data"]["key"]: each["eventId"] for each in events(tip)}
    for key, value in changes.items():
        if key in ids:
            step = {} if value is None else {"patch": {"value": value}}
            tip = ask("event_amend" if step else "event_retract", log_id=tip, event_id=ids[key], **step)[
                "logId"
            ]
        elif value is not None:
            tip = ask("event_append", log_id=tip, events=[{"key": key, "value": value}])["logId"]
    return tip


def started(**first):
    return changed(ask("event_start", key_fields=["key"])["logId"], **first)


def merge(target, *sources):
    return ask("event_merge", target_id=target, source_ids=list(sources))


def commit(merging):
    return ask("event_merge_commit", merge_id=merging["mergeId"])["logId"]


def resolve(merging, resolution, **more):
    first = ask("event_merge_inspect", merge_id=merging["mergeId"], open_only=True)["conflicts"][0]
    return ask(
        "event_merge_resolve",
        merge_id=merging["mergeId"],
        conflict_id=first["conflictId"],
        resolution=resolution,
        **more,
    )


@one_engine
@pytest.mark.parametrize("seed", range(3))
def test_a_merge_without_conflicts_is_the_same_in_either_direction(seed, monkeypatch):
    """The branches grow from earlier merges too, so that some pairs have several lowest ancestors."""
    monkeypatch.setenv("TANGO_WORKSPACE_STORE", "memory")
    chance, clean = random.Random(seed), 0
    tips = [started(a=0, b=0, c=0)]
    for _ in range(25):
        one, other = (
            changed(chance.choice(tips[-4:]), **{chance.choice("abcdef"): chance.choice([None, 1, 2])})
            for _ in range(2)
        )
        if one == other:
            continue
        there, back = merge(one, other), merge(other, one)
        assert [each["conflictId"] for each in there["conflicts"]] == [
            each["conflictId"] for each in back["conflicts"]
        ]
        if not there["openConflicts"]:
            tips += [commit(there), commit(back)]
            assert events(tips[-1]) == events(tips[-2])
            clean += 1
    assert clean > 10


@one_engine
def test_what_one_side_changed_is_taken_and_the_rest_must_be_resolved():
    base = started(kept=0, ours=0, theirs=0, gone=0, same=0, fought=0, cut=0)
    target = changed(base, ours=1, same=1, fought=1, cut=1, both=1)
    source = changed(base, theirs=2, gone=None, same=1, fought=2, cut=None, both=True, new=2)
    merging = merge(target, source)
    conflicts = every_row("event_merge_inspect", "conflicts", merge_id=merging["mergeId"], limit=1)
    assert (merging["ancestorId"], merging["openConflicts"]) == (base, 3)
    for conflict in conflicts:
        assert "still open" in refusal("event_merge_commit", merge_id=merging["mergeId"])
        how = {
            "fought": {"resolution": "patch", "patch": {"value": 3}},
            "cut": {"resolution": "accept_source"},
        }
        resolve(merging, **how.get(conflict["target"]["key"], {"resolution": "accept_target"}))
    merged = commit(merging)
    assert values(merged) == {"kept": 0, "ours": 1, "theirs": 2, "same": 1, "fought": 3, "both": 1, "new": 2}
    assert commit(merging) == merged and values(target)["fought"] == 1
    again = merge(merged, changed(source, new=4))
    assert (again["ancestorId"], again["openConflicts"], again["cleanChanges"]) == (source, 0, 1)


@one_engine
def test_several_sources():
    base = started(a=0, b=0)
    early = changed(base, a=1)
    late, other = changed(early, a=2, b=1), changed(base, b=2)
    merging = merge(base, early, late, other)
    assert [each["data"]["value"] for each in merging["conflicts"][0]["sources"]] == [0, 1, 2]
    with pytest.raises(Exception, match="Give `source_id`"):
        resolve(merging, "accept_source")
    resolve(merging, "accept_source", source_id=other)
    assert values(commit(merging)) == {"a": 2, "b": 2}


@one_engine
@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_a_commit_loses_nothing_that_was_appended_meanwhile(side):
    base = started(a=0)
    for name in ("ours", "theirs"):
        ask("event_append", log_id=base, events=[{"key": name, "value": 1}], alias=name)
    merging = merge("ours", "theirs")
    changed(side, d=1)
    assert f"'{side}' has changed since" in refusal("event_merge_commit", merge_id=merging["mergeId"])


@one_engine
def test_an_alias_never_leaves_its_events_behind():
    base = started(a=0)
    ask("event_append", log_id=base, events=[{"key": "b", "value": 1}], alias="mine")
    assert "give 'mine' as the id" in refusal(
        "event_append", log_id=base, events=[{"key": "c"}], alias="mine"
    )
    assert "would leave behind" in refusal("event_start", alias="mine")
    assert values("mine") == {"a": 0, "b": 1}


@one_engine
def test_an_event_that_was_entered_anew_is_not_taken_for_untouched():
    gone = changed(base := started(a=5), a=None)
    assert merge(gone, changed(changed(base, a=None), a=5))["openConflicts"] == 1


@one_engine
def test_a_log_keeps_its_keys_and_its_history():
    tip = started(a=0)
    [event] = events(tip)
    assert "`event_amend` changes that one" in refusal("event_append", log_id=tip, events=[{"key": "A"}])
    assert "lacks the key field" in refusal("event_append", log_id=tip, events=[{"value": 1}])
    assert "change its key" in refusal(
        "event_amend", log_id=tip, event_id=event["eventId"], patch={"key": "b"}
    )
    assert (events(changed(tip, a=None)), events(tip)) == ([], [event])
    assert "other key fields" in refusal(
        "event_merge", target_id=tip, source_ids=[ask("event_start")["logId"]]
    )
    with time_machine.travel(datetime.now(), tick=False):
        plain = ask(
            "event_append", log_id=ask("event_start")["logId"], events=[{"n": n % 2} for n in range(30)]
        )
    assert [each["data"]["n"] for each in events(plain["logId"])] == [n % 2 for n in range(30)]


def count(*counts, log=None):
    log = log or ask("event_start", schema_name="stock_count")["logId"]
    entries = [dict(zip(("sku", "quantity", "location"), each, strict=False)) for each in counts]
    return ask("event_append", log_id=log, events=entries)["logId"]


def test_two_counts_meet_by_product_and_are_applied_as_one_change():
    shop_with(*(product(sku, stock=9) for sku in "ABCD"))
    merging = merge(
        count(("a", 1), ("B", 2, "Shop"), ("C", 0)), count(("Article A", 3), ("B", 4, "Cellar"), ("c", 0))
    )
    assert (merging["openConflicts"], merging["ancestorId"]) == (1, None)
    resolve(merging, "patch", patch={"quantity": 4})
    ask("event_apply", log_id=commit(merging))
    assert column("stock", "products") == [0, 4, 6, 9]
    ask("undo_change")
    assert column("stock", "products") == [9] * 4


@one_engine
def test_a_count_that_cannot_be_right_is_refused():
    shop_with(product("A", stock=9))
    assert "may overlap" in refusal("event_apply", log_id=count(("A", 1), ("A", 2, "Cellar")))
    empty = ask("event_start", schema_name="stock_count")["logId"]
    assert "The count is empty" in refusal("event_apply", log_id=empty)
    for event, advice in (
        ({"sku": "Z", "quantity": 1}, "No product"),
        ({"sku": "A", "quantity": -1}, "/quantity"),
    ):
        assert advice in refusal("event_append", log_id=empty, events=[event])


@one_engine
def test_a_count_says_beforehand_what_it_changes_and_what_it_lacks():
    shop_with(product("A", stock=9), product("B", stock=7_864), product("C"))
    start = ask("event_start", schema_name="stock_count")["logId"]
    count(("A", 1, "Cellar"), log=start)
    reply = ask("event_read", log_id=count(("A", 8), ("B", 11), ("C", 3), log=start))
    assert reply["effect"].endswith(
        "Article B from 7,864 to 11; Article C from unknown to 3; Article A from 9 to 8."
    )
    assert "1 other branch with steps that are not in this one" in notes(reply)
    assert "cannot be applied as it is" in notes(
        ask("event_read", log_id=count(("A", 1), ("A", 2, "Cellar")))
    )


@one_engine
def test_a_delivery_between_a_products_counts_is_neither_lost_nor_guessed():
    now = datetime.now().astimezone()
    with time_machine.travel(now - timedelta(days=3)):
        shop_with(product("A", stock=50))
        ask("create_purchase_order", lines=[{"sku": "A", "quantity": 100}])
    with time_machine.travel(now - timedelta(days=2)):
        made = count(("A", 10, "Back"))
    with time_machine.travel(now - timedelta(days=1)):
        ask("receive_purchase_order", purchase_order_id="PO-0001")
    again = ask("event_amend", log_id=made, event_id=events(made)[0]["eventId"], patch={"quantity": 110})
    assert "being counted or amended" in refusal("event_apply", log_id=again["logId"])
    assert "a delivery while it was being counted" in refusal(
        "event_apply", log_id=count(("A", 1, "Shelf"), log=made)
    )


@one_engine
def test_a_count_is_as_of_when_it_was_made():
    now = datetime.now().astimezone()
    with time_machine.travel(now - timedelta(days=3)):
        shop_with(product("A", stock=9), product("B", stock=9))
        ask("create_purchase_order", lines=[{"sku": "A", "quantity": 10}])
    with time_machine.travel(now - timedelta(days=2)):
        made = count(("A", 1), ("B", 2))
    ask("receive_purchase_order", purchase_order_id="PO-0001")
    shop_with(product("B", stock=50))
    assert "Article A from 19 to 11 (1 counted" in ask("event_read", log_id=made)["effect"]
    assert "amended: Article B." in notes(ask("event_apply", log_id=made))
    assert column("stock", "products") == [11, 50]
    ask("undo_change")
    ask("event_apply", log_id=made, counted_now=True)
    assert column("stock", "products") == [1, 2]
