"""Walks a history from its tip. A page token holds the place itself, so the server keeps none."""

import hmac
import json
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from tango_core.domain.errors import BadRequest
from tango_core.domain.pages import fitting
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.documents import shortened
from tango_core.workspace.models.log import Entry, History, HistoryQuery, NextPage

_STEP_CHARACTERS = 2_400


class _Place(NamedTuple):
    revision_id: str
    limit: int
    total: int


def open_history(call: CallContext, query: HistoryQuery) -> History:
    settings, graph = call.config.settings, call.revisions.graph()
    tip, _ = call.revisions.find(query.type, query.id_or_alias)
    total, parents = 1, tip.parents
    while parents:
        total, parents = total + 1, graph[parents[0]].parents
    return _page(
        call, _Place(tip.id, min(query.limit or settings.log_page_size, settings.max_page_size), total)
    )


def next_page(call: CallContext, query: NextPage) -> History:
    place = query.page_token.rpartition(".")[0]
    if not hmac.compare_digest(query.page_token.encode(), _signed(call, place).encode()):
        raise BadRequest(
            "That `page_token` was altered, or given out to another user or for another shop. "
            "`log_open` starts again."
        )
    revision_id, limit, total = place.split(".")
    return _page(call, _Place(revision_id, int(limit), int(total)))


def _page(call: CallContext, place: _Place) -> History:
    page = fitting(islice(_entries(call, place.revision_id), place.limit))
    token = None
    if older := page[-1].parent_ids:
        token = _signed(call, ".".join(map(str, place._replace(revision_id=older[0]))))
    merges = any(len(entry.parent_ids) > 1 for entry in page)
    return History(
        **call.snapshot.header(["After a merge, this follows the target's side."] * merges),
        type=call.revisions.known(place.revision_id).kind,
        count=len(page),
        total_matches=place.total,
        entries=page,
        next_page_token=token,
    )


def _entries(call: CallContext, tip: str) -> Iterator[Entry]:
    parents: tuple[str, ...] = (tip,)
    while parents:
        revision = call.revisions.known(parents[0])
        parents = revision.parents
        yield Entry(
            id=revision.id,
            parent_ids=list(parents),
            at=datetime.fromtimestamp(revision.created_at).astimezone().isoformat(),
            summary=revision.summary,
            step=shortened(json.loads(revision.step), _STEP_CHARACTERS) if revision.depth else None,
        )


def _signed(call: CallContext, place: str) -> str:
    message = json.dumps([call.snapshot.name, call.revisions.owner.user, place]).encode()
    return f"{place}.{hmac.new(call.secret(), message, 'sha256').hexdigest()[:32]}"
