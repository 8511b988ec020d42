"""A shop's workspace, as every front end sees it. Each method has its tool's name and is one transaction."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from tango_core.domain.errors import NotAllowed
from tango_core.domain.replies import Query
from tango_core.store.journal import Begin, ChangeKind
from tango_core.store.snapshot import Snapshot
from tango_core.workspace import guides, history, keeping
from tango_core.workspace.access import Access
from tango_core.workspace.applying import Ready, apply_once
from tango_core.workspace.config import Config
from tango_core.workspace.desk import Desk
from tango_core.workspace.dictionary import terms
from tango_core.workspace.events import merging, recording
from tango_core.workspace.filters import building as filters
from tango_core.workspace.filters import running
from tango_core.workspace.forms import filling
from tango_core.workspace.models.common import Applied
from tango_core.workspace.objects import building as objects
from tango_core.workspace.objects import reading
from tango_core.workspace.revisions import Revisions

AnyQuery = TypeVar("AnyQuery", bound=Query)
Answer = TypeVar("Answer")


def _call(
    answer: Callable[[Desk, AnyQuery], Answer], writes: bool
) -> Callable[["Workspace", AnyQuery], Answer]:
    def call(workspace: "Workspace", query: AnyQuery) -> Answer:
        with workspace._desk(query, writes) as desk:
            return answer(desk, query)

    return call


def _reads(answer: Callable[[Desk, AnyQuery], Answer]) -> Callable[["Workspace", AnyQuery], Answer]:
    return _call(answer, writes=False)


def _writes(answer: Callable[[Desk, AnyQuery], Answer]) -> Callable[["Workspace", AnyQuery], Answer]:
    return _call(answer, writes=True)


def _applies(prepare: Callable[[Desk, AnyQuery], Ready]) -> Callable[["Workspace", AnyQuery], Applied]:
    """A revision never changes, so the workspace is let go before the shop is locked."""

    def call(workspace: "Workspace", query: AnyQuery) -> Applied:
        if workspace._access.owner.read_only:
            raise NotAllowed("Nothing was changed: this connection is read-only.")
        ready = _reads(prepare)(workspace, query)
        with workspace._changing(ready.applier.kind) as (snapshot, begin):
            return apply_once(snapshot, begin, ready)

    return call


class Workspace:
    def __init__(
        self,
        access: Access,
        reading: Callable[[], AbstractContextManager[Snapshot]],
        changing: Callable[[ChangeKind], AbstractContextManager[tuple[Snapshot, Begin]]],
    ) -> None:
        self._access, self._reading, self._changing = access, reading, changing

    middleware_about = _reads(partial(guides.about, "middleware"))
    middleware_list = _reads(keeping.list_names)
    middleware_forget = _writes(keeping.forget)
    middleware_gc = _writes(keeping.clear)

    filter_about = _reads(partial(guides.about, "filter"))
    filter_examples = _reads(partial(guides.examples, "filter"))
    filter_init = _writes(filters.start_filter)
    filter_add = _writes(filters.add_condition)
    filter_inspect = _reads(running.inspect_filter)
    filter_execute = _reads(running.execute_filter)
    filter_get_filter = _reads(running.filter_definition)
    filter_compress = _writes(filters.compress_filter)
    filter_save = _writes(partial(keeping.save, "filter", "filter_id"))
    filter_gc = _writes(partial(keeping.collect, "filter"))

    object_about = _reads(partial(guides.about, "object"))
    object_examples = _reads(partial(guides.examples, "object"))
    object_init = _writes(objects.start_object)
    object_from_saved = _writes(objects.object_from_saved)
    object_patch = _writes(objects.patch_object)
    object_get = _reads(reading.get_object)
    object_validate = _reads(reading.validate_object)
    object_resolve = _reads(reading.resolve_object)
    object_apply = _applies(reading.ready_object)
    object_save = _writes(partial(keeping.save, "object", "object_id"))
    object_gc = _writes(partial(keeping.collect, "object"))

    form_about = _reads(partial(guides.about, "form"))
    form_examples = _reads(partial(guides.examples, "form"))
    form_init = _writes(filling.start_form)
    form_answer = _writes(filling.answer_form)
    form_skip = _writes(filling.skip_question)
    form_back = _writes(filling.go_back)
    form_resolve = _reads(filling.resolve_form)
    form_apply = _applies(filling.ready_form)
    form_save = _writes(partial(keeping.save, "form", "form_id"))

    event_about = _reads(partial(guides.about, "event"))
    event_examples = _reads(partial(guides.examples, "event"))
    event_start = _writes(recording.start_log)
    event_append = _writes(recording.append_events)
    event_amend = _writes(recording.amend_event)
    event_retract = _writes(recording.retract_event)
    event_read = _reads(recording.read_log)
    event_merge = _writes(merging.start_merge)
    event_merge_inspect = _reads(merging.inspect_merge)
    event_merge_resolve = _writes(merging.resolve_conflict)
    event_merge_commit = _writes(merging.commit_merge)
    event_apply = _applies(recording.ready_count)
    event_save = _writes(partial(keeping.save, "event", "log_id"))

    dictionary_about = _reads(partial(guides.about, "dictionary"))
    dictionary_examples = _reads(partial(guides.examples, "dictionary"))
    dictionary_resolve = _reads(terms.resolve_term)
    dictionary_find = _reads(terms.find_terms)
    dictionary_add = _writes(terms.add_term)
    dictionary_remove = _writes(terms.remove_term)

    log_about = _reads(partial(guides.about, "log"))
    log_examples = _reads(partial(guides.examples, "log"))
    log_open = _reads(history.open_history)
    log_next = _reads(history.next_page)

    @contextmanager
    def _desk(self, query: Query, writes: bool) -> Iterator[Desk]:
        access, config = self._access, Config(self._access.config_dir)
        owner = replace(
            access.owner,
            session=getattr(query, "session_id", None) or "",
            workspace_id=getattr(query, "workspace_id", None) or access.owner.workspace_id,
        )
        with (
            self._reading() as snapshot,
            (access.store.writing if writes else access.store.reading)() as transaction,
        ):
            yield Desk(snapshot, Revisions(transaction, owner, config.settings), config, access.secret)
