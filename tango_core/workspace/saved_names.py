"""Saving, listing, forgetting and collecting, which are the same for every kind."""

from functools import cache
from typing import get_args

from tango_core.domain.errors import BadRequest
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.models.common import (
    Clearing,
    Collected,
    Collecting,
    Forgetting,
    Forgotten,
    KindName,
    Named,
    NameList,
    NamesQuery,
    Saved,
    Saving,
)
from tango_core.workspace.names import Scope
from tango_core.workspace.stores import Name

_KINDS = get_args(get_args(KindName)[0])


def save(kind: str, argument: str, call: CallContext, query: Saving) -> Saved:
    """`argument` names what is saved."""
    revision, _ = call.revisions.find(kind, getattr(query, argument))
    names = call.revisions.names
    earlier = names.within(query.scope, kind, query.name)
    replaced = earlier.revision_id if earlier and earlier.revision_id != revision.id else None
    if replaced and not query.replace:
        raise BadRequest(
            f"The {query.scope} name '{query.name}' is taken by {replaced}. Choose another or give `replace`."
        )
    description = query.description or (earlier.description if earlier and not replaced else "")
    names.point(query.scope, kind, query.name, revision.id, description)
    scope, first = next(names.named(kind, query.name))
    notes = []
    if first.revision_id != revision.id:
        notes.append(f"For you, '{query.name}' still means {first.revision_id}: a {scope} name comes first.")
    return Saved(
        **call.snapshot.header(notes),
        name=query.name,
        scope=query.scope,
        id=revision.id,
        replaced_id=replaced,
    )


def collect(kind: str, call: CallContext, query: Collecting) -> Collected:
    keep = [call.revisions.find(kind, reference)[0].id for reference in query.keep or ()]
    removed, kept = call.revisions.collect(kind, None if query.keep is None else keep)
    return Collected(**call.snapshot.header(), removed=removed, kept=kept)


def clear(call: CallContext, query: Clearing) -> Collected:
    removed, kept = call.revisions.collect(keep=[], everywhere=query.everything)
    return Collected(**call.snapshot.header(), removed=removed, kept=kept)


def list_names(call: CallContext, query: NamesQuery) -> NameList:
    # A saved name is always alive, so only an alias needs the whole graph read.
    kinds, alive = [query.type] if query.type else _KINDS, cache(call.revisions.live_ids)
    found = [
        (scope, name)
        for scope, name in call.revisions.names.all()
        if name.kind in kinds and (name.is_saved or name.revision_id in alive())
    ]
    pager = call.pager(query)
    page, paging = pager.take((_shown(*each) for each in found[pager.window]), len(found))
    return NameList(**call.snapshot.header(pager.notes), **paging, names=page)


def forget(call: CallContext, query: Forgetting) -> Forgotten:
    for scope, name in call.revisions.names.named(query.type, query.name):
        if query.scope in (None, scope):
            call.revisions.names.remove(name)
            return Forgotten(**call.snapshot.header(), forgotten=_shown(scope, name))
    raise BadRequest(f"No {query.type} has the name '{query.name}' there. `middleware_list` shows the names.")


def _shown(scope: Scope, name: Name) -> Named:
    return Named(
        name=name.spelling, type=name.kind, scope=scope, id=name.revision_id, description=name.description
    )
