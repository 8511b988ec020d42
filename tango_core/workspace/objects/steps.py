"""The steps that build an object. None of them validates, so a draft may be incomplete on the way."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jsonpatch
from jsonpointer import JsonPointerException, resolve_pointer

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip, some_of
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import plain_name
from tango_core.workspace.documents import merged
from tango_core.workspace.models.common import MAX_NESTING, nesting
from tango_core.workspace.models.objects import FromSaved, NewObject, ObjectStepped, Operation, Patch
from tango_core.workspace.objects.drafts import DRAFTS, ONLY_ONCE
from tango_core.workspace.revisions import Kind, State, Version, short_id


def _apply(state: State, step: dict[str, Any]) -> None:
    state["data"] = merged(state["data"], step.get("values", {}))
    for number, operation in enumerate(step.get("operations", ())):
        try:
            jsonpatch.apply_patch(state["data"], [_starting_a_list(state["data"], operation)], in_place=True)
        except (jsonpatch.JsonPatchException, JsonPointerException, TypeError, ValueError):
            raise BadRequest(
                f"Nothing was changed: `operations.{number}` cannot {operation['op']} at "
                f"'{clip(operation['path'], 100)}'. A list or object must be there before something is added "
                "to it. `object_get` shows what there is."
            ) from None


def _starting_a_list(data: Any, operation: dict[str, Any]) -> dict[str, Any]:
    """Appending to a list that is not there yet makes it."""
    holder, _, last = operation["path"].rpartition("/")
    if (operation["op"], last) == ("add", "-") and resolve_pointer(data, holder, None) is None:
        return {"op": "add", "path": holder, "value": [operation["value"]]}
    return operation


OBJECT = Kind("object", "obj", _apply)


def start_object(call: CallContext, query: NewObject) -> ObjectStepped:
    call.schema(query.schema_name)
    name = plain_name(query.schema_name)
    state = {
        "schema": name,
        "draft": short_id("new"),
        "data": merged({}, _worded(call, name, query.values or {})),
    }
    return _stepped(call, call.start(OBJECT, state, f"New {name}", query.alias))


def object_from_saved(call: CallContext, query: FromSaved) -> ObjectStepped:
    """A draft of its own, so a saved order can be placed again next month."""
    saved = call.revisions.open(OBJECT, query.name)
    state: State = saved.state | {"draft": short_id("new")}
    dropped = [
        name for name in ONLY_ONCE.get(state["schema"], ()) if state["data"].pop(name, None) is not None
    ]
    notes = [f"The copy has no `{name}`, which belongs to the saved one." for name in dropped]
    return _stepped(
        call, call.start(OBJECT, state, f"Started from '{query.name}'", query.alias, saved.id), *notes
    )


def patch_object(call: CallContext, query: Patch) -> ObjectStepped:
    parent = call.revisions.open(OBJECT, query.object_id)
    worded = partial(_worded, call, parent.state["schema"])
    values, operations = (
        worded(query.values or {}),
        [_checked(each, worded) for each in query.operations or ()],
    )
    if not (values or operations):
        raise BadRequest("Give `values`, `operations` or both.")
    step = {name: part for name, part in (("values", values), ("operations", operations)) if part}
    summary = some_of(
        [*(f"set {name}" for name in values), *(f"{each['op']} {each['path']}" for each in operations)]
    )
    return _stepped(call, call.revisions.step(parent, step, summary, query.alias))


def _checked(operation: Operation, worded: Callable[[Any, str], Any]) -> dict[str, Any]:
    if not operation.path.startswith("/"):
        raise BadRequest(
            f"A `path` starts with a slash, like /lines/0. '{clip(operation.path, 60)}' does not."
        )
    if operation.op == "remove":
        return {"op": "remove", "path": operation.path}
    if "value" not in operation.model_fields_set:
        raise BadRequest(f"`{operation.op}` needs a `value`.")
    if operation.path.count("/") + nesting(operation.value) > MAX_NESTING:
        raise BadRequest(f"An object nests at most {MAX_NESTING} levels deep.")
    return operation.model_dump() | {"value": worded(operation.value, operation.path.rpartition("/")[2])}


def _worded(call: CallContext, schema: str, value: Any, member: str = "") -> Any:
    """The dictionary is read now, so that a built-in draft means the same to whoever applies it."""
    if schema not in DRAFTS:
        return value
    if isinstance(value, dict):
        return {name: _worded(call, schema, each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_worded(call, schema, each) for each in value]
    if isinstance(value, str) and member in ("sku", "category"):
        return call.words.meant("product" if member == "sku" else "category", value)
    return value


def _stepped(call: CallContext, version: Version, *notes: str) -> ObjectStepped:
    return ObjectStepped(
        **call.stepped(version, *notes), object_id=version.id, schema_name=version.state["schema"]
    )
