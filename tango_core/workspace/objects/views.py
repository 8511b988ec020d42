"""Shows an object, checks it, and makes it ready to apply."""

from typing import Any

from jsonpointer import EndOfList, JsonPointerException, escape, resolve_pointer
from pydantic import RootModel

from tango_core.domain.errors import BadRequest, OutOfStock
from tango_core.domain.pages import ROW_BUDGET
from tango_core.domain.text import clip, counted
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.documents import differences, length, shortened, with_members_cut
from tango_core.workspace.draft_changes import Ready
from tango_core.workspace.models.common import Fault
from tango_core.workspace.models.objects import (
    Difference,
    ObjectPart,
    ObjectQuery,
    PartQuery,
    ResolvedObject,
    Validated,
    ValidationQuery,
)
from tango_core.workspace.objects.drafts import DRAFTS, with_products
from tango_core.workspace.objects.steps import OBJECT

_Item = RootModel[Any]
_VALUE_CHARACTERS = 1_200


class _Checked:
    """Against the schema and, for a built-in draft, against the shop's products."""

    def __init__(self, call: CallContext, query: ObjectQuery) -> None:
        self._call = call
        self.notes: list[str] = []
        self.version = version = call.revisions.open(OBJECT, query.object_id)
        schema = call.schema(version.state["schema"])
        self.data = schema.with_defaults(version.state["data"])
        self.faults = schema.faults(self.data)
        self.applier = DRAFTS.get(version.state["schema"])
        if self.applier and not self.faults:
            self.content, self.faults = with_products(call.snapshot, self.data)

    def effect(self) -> str | None:
        """Adds a fault if the shop would refuse it."""
        try:
            if self.applier and not self.faults:
                plan = self.applier.plan(self._call.snapshot, self.content)
                self.notes += plan.notes
                return plan.effect
        except (BadRequest, OutOfStock) as error:
            self.faults = [Fault(path="", message=str(error).removeprefix("Nothing was ordered: "))]
        return None

    def refuse_unless_valid(self) -> None:
        if self.faults:
            first = self.faults[0]
            raise BadRequest(
                f"The object has {counted(len(self.faults), 'error')}, which `object_validate` lists. "
                f"At '{clip(first.path, 100) or '/'}': {first.message}"
            )


def get_object(call: CallContext, query: PartQuery) -> ObjectPart:
    version, path = call.revisions.open(OBJECT, query.object_id), (query.path or "").rstrip("/")
    try:
        data = resolve_pointer(version.state["data"], path)
    except (JsonPointerException, TypeError):
        data = EndOfList(None)
    if isinstance(data, EndOfList):
        raise BadRequest(f"The object has nothing at '{clip(path, 100)}'. Without `path`, all of it comes.")
    pager, paging = call.pager(query, version.id), {}
    if isinstance(data, list):
        items = (
            _fitted(call, each, f"{path}/{at}", pager.notes)
            for at, each in enumerate(data[pager.window], pager.offset)
        )
        page, fields = pager.take(map(_Item, items), len(data))
        data, paging = [item.root for item in page], dict(fields)
    else:
        data = _fitted(call, data, path, pager.notes)
    about = {"object_id": version.id, "schema_name": version.state["schema"], "path": path, "data": data}
    return ObjectPart.model_validate({**call.snapshot.header(pager.notes), **about, **paging})


def validate_object(call: CallContext, query: ValidationQuery) -> Validated:
    checked = _Checked(call, query)
    version, effect, revisions = checked.version, checked.effect(), call.revisions
    if query.against:
        other = revisions.open(OBJECT, query.against)
    else:
        graph, start = revisions.graph(), version.id
        for _ in range(version.revision.depth):
            start = graph[start].parents[0]
        other = revisions.replay(OBJECT, start)
    found = list(differences(other.state["data"], version.state["data"]))
    rows = (
        Difference(
            path=clip(path, 200),
            change=change,
            before=shortened(before, _VALUE_CHARACTERS),
            after=shortened(after, _VALUE_CHARACTERS),
        )
        for path, change, before, after in found
    )
    errors, diff = (
        call.snapshot.fitting(checked.faults, ROW_BUDGET // 3),
        call.snapshot.fitting(rows, ROW_BUDGET // 2),
    )
    cut = len(errors) < len(checked.faults) or len(diff) < len(found)
    return Validated(
        **call.snapshot.header(
            checked.notes, ["Only the first errors and differences fit. The counts are of all."] * cut
        ),
        object_id=version.id,
        schema_name=version.state["schema"],
        valid=not checked.faults,
        error_count=len(checked.faults),
        errors=errors,
        diff_count=len(found),
        diff=diff,
        effect=effect,
    )


def resolve_object(call: CallContext, query: ObjectQuery) -> ResolvedObject:
    checked = _Checked(call, query)
    effect = checked.effect()
    checked.refuse_unless_valid()
    notes = checked.notes
    data = _fitted(call, checked.data, "", notes)
    return ResolvedObject(
        **call.snapshot.header(notes),
        object_id=checked.version.id,
        schema_name=checked.version.state["schema"],
        data=data,
        effect=effect,
    )


def ready_object(call: CallContext, query: ObjectQuery) -> Ready:
    checked = _Checked(call, query)
    if checked.applier is None:
        raise BadRequest(f"Only these can be applied to the shop: {', '.join(DRAFTS)}.")
    checked.refuse_unless_valid()
    return Ready(checked.version, checked.applier, checked.content, call.snapshot.readings)


def _fitted(call: CallContext, data: Any, path: str, notes: list[str]) -> Any:
    """An object that is too long for a reply has its longest members cut."""
    if not call.snapshot.paged or length(data) <= ROW_BUDGET:
        return data
    notes.append("It is too long for one reply, so parts are cut.")
    if isinstance(data, dict):
        longest = clip(f"{path}/{escape(max(data, key=lambda key: length(data[key])))}", 100)
        notes.append(f"`object_get` with a `path` such as {longest} gives a part in pages.")
        data = with_members_cut(data, ROW_BUDGET)
    return shortened(data, ROW_BUDGET)
