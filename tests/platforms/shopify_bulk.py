"""Shopify's bulk operations: their documented limits, and their files, which lie on another host."""

import json
import random

from graphql import get_argument_values, get_named_type, get_nullable_type, is_list_type, is_non_null_type

from tests.platforms.server import Fake
from tests.platforms.shopify_objects import gid

MOST_CONNECTIONS, MOST_LEVELS = 5, 2


class Storage(Fake):
    def __init__(self, books):
        super().__init__(books)
        self.files = {}

    def answer(self, request):
        assert not {"X-Shopify-Access-Token", "Authorization", "Cookie"} & set(request.headers)
        assert request.query == {"Signature": "s1gn3d"}
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        return 206 if start else 200, self.files[request.path][start:], {}


class _Field:
    """A field of an export's query. Running one through graphql-core takes twenty times as long."""

    def __init__(self, parent, node, connections, level=0, is_in_a_list=False):
        self.name, self.below = node.name.value, []
        if self.name == "__typename":
            self.arguments, self.is_required, self.is_connection = {}, False, False
            return
        definition = parent.fields[self.name]
        kind, self.arguments = get_named_type(definition.type), get_argument_values(definition, node)
        self.is_required, self.is_connection = (
            is_non_null_type(definition.type),
            kind.name.endswith("Connection"),
        )
        is_in_a_list |= is_list_type(get_nullable_type(definition.type))
        if self.is_connection:
            [edges] = node.selection_set.selections
            [node] = edges.selection_set.selections
            kind, level = (
                get_named_type(get_named_type(kind.fields["edges"].type).fields["node"].type),
                level + 1,
            )
            connections.append(self)
            assert (edges.name.value, node.name.value) == ("edges", "node") and not is_in_a_list
            assert "Node" in (each.name for each in kind.interfaces), kind
            assert len(connections) <= MOST_CONNECTIONS and level <= MOST_LEVELS
        for each in node.selection_set.selections if node.selection_set else ():
            self.below.append(_Field(kind, each, connections, level, is_in_a_list))

    def of(self, parent, parent_id, lines):
        value = parent.get(self.name)
        value = value(None, **self.arguments) if callable(value) else value
        assert value is not None or not self.is_required, self.name
        if self.is_connection:
            for node in value:
                lines.append(None)
                at, own = len(lines) - 1, self._object(node, node["id"], lines)
                lines[at] = json.dumps(own | ({"__parentId": parent_id} if parent_id else {})).encode()
        elif self.below and isinstance(value, list):
            return [self._object(each, parent_id, lines) for each in value]
        return self._object(value, parent_id, lines) if self.below and isinstance(value, dict) else value

    def _object(self, value, parent_id, lines):
        shown = ((field, field.of(value, parent_id, lines)) for field in self.below)
        return {field.name: each for field, each in shown if not field.is_connection}


class BulkOperations:
    def __init__(self, fake):
        self.fake, self.storage, self.operations = fake, Storage(fake.books), {}
        # How often each is seen running, why none may start, and what becomes of a file's lines.
        self.polls, self.refusal, self.spoil = 1, None, lambda lines: lines

    def root(self):
        return {"bulkOperationRunQuery": self._start, "bulkOperation": self._state}

    def _start(self, _, query, groupObjects):  # noqa: N803
        if self.refusal:
            return {"userErrors": [self.refusal]}
        operation, is_denied = self.fake.check_export(query)
        [selected], lines = operation.selection_set.selections, []
        key = gid("BulkOperation", len(self.operations) + 1)
        state = self.operations[key] = {"id": key, "query": query, "status": "COMPLETED", "polls": self.polls}
        try:
            _Field(self.fake.schema.query_type, selected, []).of(self.fake.objects.root(), None, lines)
        except Exception as error:
            if not (is_denied := getattr(error, "extensions", None)):
                raise
        if is_denied:
            lines, state["status"], state["errorCode"] = [], "FAILED", "ACCESS_DENIED"
        state["objectCount"] = str(len(lines))
        state["rootObjectCount"] = str(sum(b"__parentId" not in line for line in lines))
        if lines:
            # Ungrouped, nothing is promised of their order.
            assert not groupObjects
            random.Random(len(lines)).shuffle(lines)
            self.storage.files[path := f"/{len(self.operations)}.jsonl"] = b"\n".join(
                [*self.spoil(lines), b""]
            )
            state["url"] = f"{self.storage.url}{path}?Signature=s1gn3d"
        return {"bulkOperation": state, "userErrors": []}

    def _state(self, _, id):
        if state := self.operations.get(id):
            state["polls"] -= 1
        return state | {"status": "RUNNING", "url": None} if state and state["polls"] >= 0 else state
