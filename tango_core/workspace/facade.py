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
from tango_core.workspace import guides, history, saved_names
from tango_core.workspace.access import Access
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import Config
from tango_core.workspace.dictionary import terms
from tango_core.workspace.draft_changes import Ready, apply_once
from tango_core.workspace.events import merges
from tango_core.workspace.events import steps as events
from tango_core.workspace.filters import results
from tango_core.workspace.filters import steps as filters
from tango_core.workspace.forms import steps as forms
from tango_core.workspace.models.common import Applied
from tango_core.workspace.objects import steps as objects
from tango_core.workspace.objects import views
from tango_core.workspace.revisions import Revisions

AnyQuery = TypeVar("AnyQuery", bound=Query)
Answer = TypeVar("Answer")


def _method(
    answer: Callable[[CallContext, AnyQuery], Answer], doc: str, writes: bool
) -> Callable[["Workspace", AnyQuery], Answer]:
    def method(workspace: "Workspace", query: AnyQuery) -> Answer:
        with workspace._call(query, writes) as call:
            return answer(call, query)

    method.__doc__ = doc
    return method


def _reads(
    answer: Callable[[CallContext, AnyQuery], Answer], doc: str
) -> Callable[["Workspace", AnyQuery], Answer]:
    return _method(answer, doc, writes=False)


def _writes(
    answer: Callable[[CallContext, AnyQuery], Answer], doc: str
) -> Callable[["Workspace", AnyQuery], Answer]:
    return _method(answer, doc, writes=True)


def _applies(
    prepare: Callable[[CallContext, AnyQuery], Ready], doc: str
) -> Callable[["Workspace", AnyQuery], Applied]:
    """A revision never changes, so the workspace is let go before the shop is locked."""

    def method(workspace: "Workspace", query: AnyQuery) -> Applied:
        if workspace._access.owner.read_only:
            raise NotAllowed("Nothing was changed: this connection is read-only.")
        with workspace._call(query, writes=False) as call:
            ready = prepare(call, query)
        with workspace._changing(ready.applier.kind) as (snapshot, begin):
            return apply_once(snapshot, begin, ready)

    method.__doc__ = doc
    return method


class Workspace:
    def __init__(
        self,
        access: Access,
        reading: Callable[[], AbstractContextManager[Snapshot]],
        changing: Callable[[ChangeKind], AbstractContextManager[tuple[Snapshot, Begin]]],
    ) -> None:
        self._access, self._reading, self._changing = access, reading, changing

    middleware_about = _reads(partial(guides.about, "middleware"), "The workspace's guide.")
    middleware_list = _reads(saved_names.list_names, "The saved names.")
    middleware_forget = _writes(saved_names.forget, "Forgets a saved name.")
    middleware_gc = _writes(saved_names.clear, "Clears unsaved work, and says how much went.")

    filter_about = _reads(partial(guides.about, "filter"), "The guide to filters.")
    filter_examples = _reads(partial(guides.examples, "filter"), "Calls that show the way.")
    filter_init = _writes(filters.start_filter, "A new filter that matches a whole table.")
    filter_add = _writes(filters.add_condition, "The filter narrowed by a condition.")
    filter_inspect = _reads(results.inspect_filter, "The filter in words, and how many rows match.")
    filter_execute = _reads(results.execute_filter, "The rows that match, or their totals.")
    filter_get_filter = _reads(results.filter_definition, "The filter's definition.")
    filter_compress = _writes(filters.compress_filter, "The same filter as one revision.")
    filter_save = _writes(partial(saved_names.save, "filter", "filter_id"), "Saves the filter under a name.")
    filter_gc = _writes(partial(saved_names.collect, "filter"), "Clears unsaved filters.")

    object_about = _reads(partial(guides.about, "object"), "The guide to drafts.")
    object_examples = _reads(partial(guides.examples, "object"), "Calls that show the way.")
    object_init = _writes(objects.start_object, "A new draft.")
    object_from_saved = _writes(objects.object_from_saved, "A new draft that starts from a saved one.")
    object_patch = _writes(objects.patch_object, "The draft with the patch applied.")
    object_get = _reads(views.get_object, "The draft as it stands.")
    object_validate = _reads(views.validate_object, "What is missing or wrong in the draft.")
    object_resolve = _reads(views.resolve_object, "The finished object.")
    object_apply = _applies(views.ready_object, "Applies the draft to the shop, once.")
    object_save = _writes(partial(saved_names.save, "object", "object_id"), "Saves the draft under a name.")
    object_gc = _writes(partial(saved_names.collect, "object"), "Clears unsaved drafts.")

    form_about = _reads(partial(guides.about, "form"), "The guide to forms.")
    form_examples = _reads(partial(guides.examples, "form"), "Calls that show the way.")
    form_init = _writes(forms.start_form, "A new form and its first question.")
    form_answer = _writes(forms.answer_form, "The form with the answer, and its next question.")
    form_skip = _writes(forms.skip_question, "The form with a question skipped.")
    form_back = _writes(forms.go_back, "The form at an earlier question.")
    form_resolve = _reads(forms.resolve_form, "The form's result.")
    form_apply = _applies(forms.ready_form, "Applies the form to the shop, once.")
    form_save = _writes(partial(saved_names.save, "form", "form_id"), "Saves the form under a name.")

    event_about = _reads(partial(guides.about, "event"), "The guide to logs.")
    event_examples = _reads(partial(guides.examples, "event"), "Calls that show the way.")
    event_start = _writes(events.start_log, "A new log.")
    event_append = _writes(events.append_events, "The log with more events.")
    event_amend = _writes(events.amend_event, "The log with an event corrected.")
    event_retract = _writes(events.retract_event, "The log with an event withdrawn.")
    event_read = _reads(events.read_log, "The log's events.")
    event_merge = _writes(merges.start_merge, "A new merge of logs, with its conflicts.")
    event_merge_inspect = _reads(merges.inspect_merge, "The merge and its conflicts.")
    event_merge_resolve = _writes(merges.resolve_conflict, "The merge with a conflict settled.")
    event_merge_commit = _writes(merges.commit_merge, "The merged log.")
    event_apply = _applies(events.ready_count, "Applies the stock count to the shop, once.")
    event_save = _writes(partial(saved_names.save, "event", "log_id"), "Saves the log under a name.")

    dictionary_about = _reads(partial(guides.about, "dictionary"), "The guide to the dictionary.")
    dictionary_examples = _reads(partial(guides.examples, "dictionary"), "Calls that show the way.")
    dictionary_resolve = _reads(terms.resolve_term, "What a word means in this shop.")
    dictionary_find = _reads(terms.find_terms, "The terms that match.")
    dictionary_add = _writes(terms.add_term, "Adds a term, and returns it.")
    dictionary_remove = _writes(terms.remove_term, "Removes a term.")

    log_about = _reads(partial(guides.about, "log"), "The guide to histories.")
    log_examples = _reads(partial(guides.examples, "log"), "Calls that show the way.")
    log_open = _reads(history.open_history, "The first page of a history.")
    log_next = _reads(history.next_page, "The history's next page.")

    @contextmanager
    def _call(self, query: Query, writes: bool) -> Iterator[CallContext]:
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
            yield CallContext(snapshot, Revisions(transaction, owner, config.settings), config, access.secret)
