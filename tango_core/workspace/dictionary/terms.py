"""Adds, removes and looks up terms. Each is a revision with a saved name."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import get_args

from tango_core.catalog.lookup import categories, products_named
from tango_core.domain.errors import BadRequest, NotAllowed
from tango_core.domain.text import clip, fold, some_of
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.dictionary.words import kind_of, shops_own
from tango_core.workspace.models.dictionary import (
    Meaning,
    Namespace,
    NewTerm,
    OneTerm,
    Resolved,
    TermChanged,
    TermQuery,
    Terms,
    TermSearch,
)
from tango_core.workspace.names import Scope
from tango_core.workspace.revisions import Kind
from tango_core.workspace.stores import Name

TERM = Kind("term", "trm", dict.update)
_NAMESPACES: dict[str, Namespace] = {kind_of(each): each for each in get_args(Namespace)}


def add_term(call: CallContext, query: NewTerm) -> TermChanged:
    snapshot, names, namespace, scope = (
        call.snapshot,
        call.revisions.names,
        query.namespace,
        _scope(call, query),
    )
    if own := shops_own(snapshot, namespace, query.term):
        raise BadRequest(f"'{query.term}' already names the {namespace} {own}, and that cannot be changed.")
    if namespace == "product":
        products_named(snapshot, query.value)
    elif not (label := shops_own(snapshot, namespace, query.value)):
        known = f" It has: {some_of(categories(snapshot), 12) or 'none'}." if namespace == "category" else ""
        raise BadRequest(f"This shop knows no {namespace} '{clip(query.value, 60)}'.{known}")
    value = query.value if namespace == "product" else label or ""
    earlier = names.within(scope, kind_of(namespace), query.term)
    state = {"namespace": namespace, "term": query.term, "value": value}
    version = call.start(
        TERM, state, f"'{query.term}' means {value}", None, *([earlier.revision_id] if earlier else [])
    )
    names.point(scope, kind_of(namespace), query.term, version.id, value)
    added = _meaning(call, scope, dict(names.named(kind_of(namespace), query.term))[scope])
    notes = [f"For you, a narrower scope still gives '{query.term}' its meaning."] * added.shadowed
    if query.workspace_id and scope == "workspace":
        notes.append(
            f"The other tools know it only in a server whose WORKSPACE_ID is '{query.workspace_id}'."
        )
    return TermChanged(**snapshot.header(notes), term=added, previous_value=earlier and earlier.description)


def remove_term(call: CallContext, query: OneTerm) -> TermChanged:
    found = dict(call.revisions.names.named(kind_of(query.namespace), query.term))
    if (scope := _scope(call, query)) not in found:
        others = f" It is in the {next(iter(found))} one: give that as `scope`." if found else ""
        raise BadRequest(f"The {scope} dictionary has no {query.namespace} term '{query.term}'.{others}")
    removed = _meaning(call, scope, found[scope])
    call.revisions.names.remove(found[scope])
    return TermChanged(**call.snapshot.header(), term=removed, previous_value=removed.value)


def resolve_term(call: CallContext, query: TermQuery) -> Resolved:
    meanings = []
    for namespace in [query.namespace] if query.namespace else _NAMESPACES.values():
        if label := shops_own(call.snapshot, namespace, query.term):
            value = query.term if namespace == "product" else label
            meanings.append(
                Meaning(
                    term=query.term,
                    namespace=namespace,
                    value=value,
                    label=label,
                    scope="shop",
                    shadowed=False,
                )
            )
        elif first := next(call.revisions.names.named(kind_of(namespace), query.term), None):
            meanings.append(_meaning(call, *first))
    known = {} if meanings else {name.name: name.spelling for _, name in _terms(call, query.namespace)}
    gone = [
        f"This shop no longer has the {each.namespace} '{each.value}'." for each in meanings if not each.label
    ]
    return Resolved(
        **call.snapshot.header(gone),
        term=query.term,
        resolved=len(meanings) > len(gone),
        meanings=meanings,
        suggestions=[known[each] for each in get_close_matches(fold(query.term), known, 5)],
    )


def find_terms(call: CallContext, query: TermSearch) -> Terms:
    part, pager = fold(query.query or ""), call.pager(query)
    found = [
        each
        for each in _terms(call, query.namespace)
        if part in each[1].name or part in fold(each[1].description)
    ]
    found.sort(key=lambda each: (each[1].name, each[1].kind))
    page, paging = pager.take((_meaning(call, *each) for each in found[pager.window]), len(found))
    return Terms(**call.snapshot.header(pager.notes), **paging, terms=page)


def _terms(call: CallContext, namespace: Namespace | None) -> Iterator[tuple[Scope, Name]]:
    kinds = [kind_of(namespace)] if namespace else _NAMESPACES
    return (each for each in call.revisions.names.all() if each[1].kind in kinds)


def _scope(call: CallContext, query: OneTerm) -> Scope:
    owner = call.revisions.owner
    if owner.read_only and query.scope not in (None, "personal"):
        # Other people's writes go by the terms that they share.
        raise NotAllowed("A read-only connection can change only personal terms.")
    if query.scope == "workspace" and not owner.workspace_id:
        raise BadRequest("That scope needs a `workspace_id`, or a server started with WORKSPACE_ID set.")
    return query.scope or ("personal" if owner.read_only else "workspace" if owner.workspace_id else "shared")


def _meaning(call: CallContext, scope: Scope, name: Name) -> Meaning:
    namespace = _NAMESPACES[name.kind]
    narrowest, _ = next(call.revisions.names.named(name.kind, name.name))
    return Meaning(
        term=name.spelling,
        namespace=namespace,
        value=name.description,
        label=shops_own(call.snapshot, namespace, name.description),
        scope=scope,
        shadowed=narrowest != scope or bool(shops_own(call.snapshot, namespace, name.spelling)),
    )
