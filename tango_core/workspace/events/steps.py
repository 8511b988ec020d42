"""The steps that write a log. Amending or retracting is a step too, so the history keeps the old event."""

import json
import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from tango_core.domain.errors import BadRequest
from tango_core.domain.identity import digest
from tango_core.domain.pages import ROW_BUDGET
from tango_core.domain.text import caseless, clip, counted
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import plain_name
from tango_core.workspace.documents import merged
from tango_core.workspace.draft_changes import Ready
from tango_core.workspace.events import stock_count
from tango_core.workspace.lineage import branches_outside
from tango_core.workspace.models.events import (
    Amending,
    Appending,
    ApplyingLog,
    Event,
    Events,
    LogStepped,
    NewLog,
    ReadingLog,
    Retracting,
)
from tango_core.workspace.revisions import Kind, State, Version, short_id

# An event as it is stored: `at`, `data` and perhaps `amended_at`.
Entry = dict[str, Any]
MAX_EVENT_CHARACTERS = 2_000
_MOST_FAULTS = 8


def _apply(state: State, step: dict[str, Entry | None]) -> None:
    for event_id, entry in step.items():
        if entry is None:
            state["events"].pop(event_id, None)
        else:
            state["events"][event_id] = entry


LOG = Kind("event", "evt", _apply, holds_alias=True)


def start_log(call: CallContext, query: NewLog) -> LogStepped:
    name, key_fields = query.schema_name and plain_name(query.schema_name), query.key_fields or []
    if name:
        call.schema(name)
    if name == stock_count.NAME:
        if key_fields not in ([], stock_count.KEY_FIELDS):
            raise BadRequest(
                "A stock count has its own key, the product and location. Leave `key_fields` out."
            )
        key_fields = stock_count.KEY_FIELDS
    state: State = {"schema": name, "key_fields": key_fields, "draft": short_id("new"), "events": {}}
    return stepped(call, call.start(LOG, state, f"New {name or 'log'}", query.alias))


def append_events(call: CallContext, query: Appending) -> LogStepped:
    parent = call.revisions.open(LOG, query.log_id)
    step: dict[str, Entry] = {}
    faults, now = [], datetime.now().astimezone()
    for number, given in enumerate(query.events):
        try:
            # A coarse clock would give them all one time, and lose their order.
            at = (now + timedelta(microseconds=number)).isoformat("T", "microseconds")
            entry = {"at": at, "data": _checked(call, parent.state, merged({}, given))}
            step[_new_id(parent.state, entry, step)] = entry
        except BadRequest as error:
            faults.append(f"In `events.{number}`: {clip(str(error), 400)}")
    if faults:
        more = [f"And {len(faults) - _MOST_FAULTS:,} more."] * (len(faults) > _MOST_FAULTS)
        raise BadRequest(" ".join(["Nothing was appended.", *faults[:_MOST_FAULTS], *more]))
    summary = f"Appended {counted(len(step), 'event')}"
    return stepped(call, call.revisions.step(parent, step, summary, query.alias), step)


def _new_id(log: State, entry: Entry, batch: dict[str, Entry]) -> str:
    event_id, key = key_of(log, entry) or f"e_{secrets.token_hex(6)}", " and ".join(log["key_fields"])
    if event_id in batch:
        raise BadRequest(f"An earlier event of this call has the same {key}. Give the two as one.")
    if earlier := log["events"].get(event_id):
        shown = clip(json.dumps(earlier["data"], ensure_ascii=False), 200)
        raise BadRequest(f"It has the same {key} as {event_id}, {shown}. `event_amend` changes that one.")
    return event_id


def amend_event(call: CallContext, query: Amending) -> LogStepped:
    parent = call.revisions.open(LOG, query.log_id)
    step = {
        query.event_id: patched(
            call, parent.state, query.event_id, _entry(parent, query.event_id), query.patch
        )
    }
    return stepped(call, call.revisions.step(parent, step, f"Amended {query.event_id}", query.alias), step)


def retract_event(call: CallContext, query: Retracting) -> LogStepped:
    parent = call.revisions.open(LOG, query.log_id)
    _entry(parent, query.event_id)
    step = {query.event_id: None}
    return stepped(call, call.revisions.step(parent, step, f"Retracted {query.event_id}", query.alias), step)


def read_log(call: CallContext, query: ReadingLog) -> Events:
    """In the order of their times, which is the same whichever way two logs were merged."""
    version = call.revisions.open(LOG, query.log_id)
    events, pager = version.state["events"], call.pager(query, version.id)
    in_order = sorted(events, key=lambda each: (datetime.fromisoformat(events[each]["at"]), each))
    page, paging = pager.take(
        (Event(event_id=each, **events[each]) for each in in_order[pager.window]),
        len(events),
        ROW_BUDGET - 4_000,
    )
    effect, notes = None, []
    if version.state["schema"] == stock_count.NAME and events and not pager.offset:
        notes = _unmerged(call, version)
        try:
            effect, _, remarks = stock_count.APPLIER.plan(call.snapshot, events.values())
            notes += remarks
        except BadRequest as error:
            notes.append(f"It cannot be applied as it is. {str(error).removeprefix(stock_count.NOT_APPLIED)}")
    return Events(
        **call.snapshot.header(notes, pager.notes),
        effect=effect,
        **paging,
        log_id=version.id,
        schema_name=version.state["schema"],
        events=page,
    )


def ready_count(call: CallContext, query: ApplyingLog) -> Ready:
    version = call.revisions.open(LOG, query.log_id)
    if version.state["schema"] != stock_count.NAME:
        raise BadRequest(f"Only a log with the schema {stock_count.NAME} can be applied to the shop.")
    now = dict.fromkeys(("at", "amended_at"), _now()) if query.counted_now else {}
    entries = [each | now for each in version.state["events"].values()]
    return Ready(version, stock_count.APPLIER, entries, _unmerged(call, version))


def _unmerged(call: CallContext, count: Version) -> list[str]:
    """Also other people's, of which it tells no more than that they exist."""
    others = branches_outside(call.revisions.graph(), count.id)
    branches = counted(others, "other branch", "other branches")
    return [f"This count has {branches} with steps that are not in this one."] if others else []


def _checked(call: CallContext, log: State, data: dict[str, Any]) -> dict[str, Any]:
    if log["schema"] == stock_count.NAME:
        data.pop("name", None)
    if len(json.dumps(data, ensure_ascii=False)) > MAX_EVENT_CHARACTERS:
        raise BadRequest(f"An event holds at most {MAX_EVENT_CHARACTERS:,} characters of JSON.")
    if log["schema"]:
        schema = call.schema(log["schema"])
        for fault in schema.faults(data := schema.with_defaults(data)):
            raise BadRequest(f"{fault.path} {fault.message}.".strip())
    if log["schema"] == stock_count.NAME:
        data = stock_count.with_product(call, data)
    elif missing := [name for name in log["key_fields"] if name not in data]:
        raise BadRequest(f"It lacks the key field `{missing[0]}`.")
    return data


def patched(call: CallContext, log: State, event_id: str, entry: Entry, patch: dict[str, Any]) -> Entry:
    """It keeps its time, which is when the thing happened."""
    amended = entry | {"data": _checked(call, log, merged(entry["data"], patch)), "amended_at": _now()}
    if key_of(log, amended) not in (None, event_id):
        raise BadRequest(
            f"That would change its key ({', '.join(log['key_fields'])}). Retract it, and append another."
        )
    return amended


def key_of(log: State, entry: Entry) -> str | None:
    values = [entry["data"].get(name, "") for name in log["key_fields"]]
    plain = [caseless(each) if isinstance(each, str) else each for each in values]
    return f"e_{digest(json.dumps(plain, sort_keys=True))[:12]}" if values else None


def stepped(call: CallContext, version: Version, event_ids: Iterable[str] = (), *notes: str) -> LogStepped:
    return LogStepped(
        **call.stepped(version, *notes),
        log_id=version.id,
        event_count=len(version.state["events"]),
        event_ids=list(event_ids),
    )


def _now() -> str:
    return datetime.now().astimezone().isoformat()


def _entry(log: Version, event_id: str) -> Entry:
    if (entry := log.state["events"].get(event_id)) is None:
        raise BadRequest(f"The log has no event '{clip(event_id, 60)}'. `event_read` gives the ids.")
    return dict(entry)
