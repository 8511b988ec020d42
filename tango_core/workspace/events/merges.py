"""A merge is a chain of revisions too: it starts with the conflicts, and each step settles one."""

from collections.abc import Callable
from functools import cache
from typing import Any

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip, counted, some_of
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.documents import same, shortened
from tango_core.workspace.events.steps import LOG, Entry, patched, stepped
from tango_core.workspace.events.three_way import Entries, compare
from tango_core.workspace.models.events import (
    Committing,
    Conflict,
    InspectingMerge,
    LogStepped,
    Merge,
    NewMerge,
    Resolving,
    Side,
)
from tango_core.workspace.revisions import Kind, State, Version, short_id

_DATA_CHARACTERS = 1_800


def _apply(state: State, step: dict[str, Any]) -> None:
    state["resolutions"].update(step.pop("resolutions", {}))
    state.update(step)


MERGE = Kind("merge", "mrg", _apply)


def start_merge(call: CallContext, query: NewMerge) -> Merge:
    named = {name: call.revisions.open(LOG, name) for name in (query.target_id, *query.source_ids)}
    target, sources = named[query.target_id], {named[name].id: named[name] for name in query.source_ids}
    if target.id in sources:
        raise BadRequest("The target is also a source. Give the tips of two different branches.")
    for source in sources.values():
        if any(source.state[name] != target.state[name] for name in ("schema", "key_fields")):
            raise BadRequest(f"{source.id} has another schema or other key fields than the target.")
    tips = [target.id, *sources]
    found = compare(call.revisions.graph(), tips, _events_of(call))
    state = {
        "target": target.id,
        "target_alias": target.alias,
        "sources": list(sources),
        "names": {name: each.id for name, each in named.items() if name != each.id},
        **found._asdict(),
        "resolutions": {},
        "committed": None,
    }
    # The merge's id is an alias, so that it moves on with each resolution.
    merge = call.start(
        MERGE, state, f"Merging {some_of(sources)} into {target.id}", short_id(MERGE.prefix), *tips
    )
    return _shown(call, merge, InspectingMerge(merge_id=merge.alias or "", session_id=query.session_id))


def inspect_merge(call: CallContext, query: InspectingMerge) -> Merge:
    return _shown(call, call.revisions.open(MERGE, query.merge_id), query)


def resolve_conflict(call: CallContext, query: Resolving) -> Merge:
    merge = call.revisions.open(MERGE, query.merge_id)
    state, event_id, events_of = merge.state, query.conflict_id, _events_of(call)
    if state["committed"]:
        raise BadRequest(
            f"That merge was committed as {state['committed']}. `event_amend` changes its events."
        )
    if event_id not in state["conflicts"]:
        raise BadRequest(
            f"The merge has no conflict '{clip(event_id, 60)}'. `event_merge_inspect` lists them."
        )
    if (query.resolution == "patch") != (query.patch is not None):
        raise BadRequest("`patch` goes with the resolution `patch`, and only with that.")
    entry = events_of(state["target"]).get(event_id)
    if query.resolution == "accept_source":
        entry = _of_the_source(call, state, query, events_of)
    elif query.patch is not None:
        sides = (events_of(each).get(event_id) for each in (state["target"], *state["sources"]))
        log = call.revisions.replay(LOG, state["target"]).state
        entry = patched(call, log, event_id, next(filter(None, sides)), query.patch)
    step = {"resolutions": {event_id: {"how": query.resolution, "entry": entry}}}
    merge = call.revisions.step(merge, step, f"Resolved {event_id} by {query.resolution}")
    return _shown(
        call, merge, InspectingMerge(merge_id=query.merge_id, session_id=query.session_id, open_only=True)
    )


def commit_merge(call: CallContext, query: Committing) -> LogStepped:
    revisions = call.revisions
    merge = revisions.open(MERGE, query.merge_id)
    state, alias = merge.state, query.alias or merge.state["target_alias"]
    if state["committed"]:
        return stepped(
            call, revisions.replay(LOG, state["committed"]), (), "This merge was already committed."
        )
    if still := _open(state):
        raise BadRequest(
            f"Nothing was merged: {counted(len(still), 'conflict')} still open: {some_of(still)}."
        )
    for name, revision_id in state["names"].items():
        _, now = next(revisions.names.named(LOG.name, name), (None, None))
        if now and now.revision_id != revision_id:
            raise BadRequest(
                f"Nothing was merged: '{name}' has changed since `event_merge`. Start the merge again."
            )
    step = state["changes"] | {event_id: each["entry"] for event_id, each in state["resolutions"].items()}
    summary = f"Merged {some_of(state['sources'])}"
    version = revisions.step(revisions.replay(LOG, state["target"]), step, summary, alias, state["sources"])
    revisions.step(merge, {"committed": version.id}, f"Committed as {version.id}")
    return stepped(call, version)


def _events_of(call: CallContext) -> Callable[[str], Entries]:
    return cache(lambda revision_id: call.revisions.replay(LOG, revision_id).state["events"])


def _open(state: State) -> list[str]:
    return [each for each in state["conflicts"] if each not in state["resolutions"]]


def _of_the_source(
    call: CallContext, state: State, query: Resolving, events_of: Callable[[str], Entries]
) -> Entry | None:
    if query.source_id:
        if (source := query.source_id) not in state["sources"]:
            source = call.revisions.find(LOG.name, source)[0].id
        if source not in state["sources"]:
            raise BadRequest(f"`source_id` is one of: {', '.join(state['sources'])}.")
        return events_of(source).get(query.conflict_id)
    entries = [events_of(each).get(query.conflict_id) for each in state["sources"]]
    before = events_of(state["ancestor"]).get(query.conflict_id) if state["ancestor"] else None
    changed = [each for each in entries if not same(_data(each), _data(before))] or entries
    if not all(same(_data(each), _data(changed[0])) for each in changed):
        raise BadRequest(f"The sources differ here. Give `source_id`: {', '.join(state['sources'])}.")
    return changed[0]


def _data(entry: Entry | None) -> Any:
    return entry and entry["data"]


def _shown(call: CallContext, merge: Version, query: InspectingMerge) -> Merge:
    state, events_of = merge.state, _events_of(call)

    def conflict(event_id: str) -> Conflict:
        def on(revision_id: str | None) -> Any:
            return (
                shortened(_data(events_of(revision_id).get(event_id)), _DATA_CHARACTERS)
                if revision_id
                else None
            )

        resolution = state["resolutions"].get(event_id, {})
        return Conflict(
            conflict_id=event_id,
            ancestor=on(state["ancestor"]),
            target=on(state["target"]),
            sources=[Side(source_id=each, data=on(each)) for each in state["sources"]],
            resolution=resolution.get("how"),
            resolved=shortened(_data(resolution.get("entry")), _DATA_CHARACTERS),
        )

    listed = _open(state) if query.open_only else state["conflicts"]
    # Resolving one shortens the list of the open ones, so that an old cursor would skip some.
    pager = call.pager(query, merge.id if query.open_only else "")
    page, paging = pager.take(map(conflict, listed[pager.window]), len(listed))
    notes = ["These logs were started apart, so they are compared with an empty one."] * (
        not state["ancestor"]
    )
    return Merge(
        **call.snapshot.header(notes, pager.notes),
        **paging,
        merge_id=merge.alias or merge.id,
        target_id=state["target"],
        source_ids=state["sources"],
        ancestor_id=state["ancestor"],
        clean_changes=len(state["changes"]),
        open_conflicts=len(_open(state)),
        conflicts=page,
    )
