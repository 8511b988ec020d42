"""Shopify's official schema, fetched from its npm package, and the price and scopes of a query on it."""

import gzip
import hashlib
import json
import math
from functools import cache

from graphql import FieldNode, build_client_schema, get_argument_values, get_named_type, is_leaf_type

from tests.platforms.published import published

_PACKAGE = "@shopify/dev-mcp@1.16.0"
CHECKSUMS = {
    "2026-07": "5bcde995c89c59acdb2ee494378d96f45ce7378a16ec829a74b71d696a08ef19",
    "2026-10": "f3b522f264556925eada700e795e4a002a9cba83444ebcc6c0d724254a0c6593",
}

# How a connection's price grows with its size: as documented, and as developers report from live replies.
DOCUMENTED, REPORTED = (lambda size: size), (lambda size: size and math.floor(2 * math.log(max(size, 2))))


@cache
def schema_of(version):
    """With the scopes that open each type and field. Any one of them will do."""
    files = {f"{each}.json.gz": f"dist/data/admin_{each}.json.gz" for each in CHECKSUMS}
    content = (published("shopify", _PACKAGE, files) / f"{version}.json.gz").read_bytes()
    assert hashlib.sha256(content).hexdigest() == CHECKSUMS[version]
    stated = json.loads(gzip.decompress(content))
    scopes = {
        (each["typeName"], each.get("fieldName")): set(each["offlineScopes"])
        for each in stated["offline_scopes"]["items"]
        if each["offlineScopes"]
    }
    # The schema itself has six flaws, which would stop every query.
    return build_client_schema(stated["data"], assume_valid=True), scopes


class Selected:
    """A field of a query, with those beneath it."""

    def __init__(self, schema, parent, node, variables):
        definition = parent.fields[node.name.value]
        self.parent, self.name, self.type = parent.name, node.name.value, get_named_type(definition.type)
        self.arguments = get_argument_values(definition, node, variables)
        self.below = selected_in(schema, self.type, node.selection_set, variables)
        self.scalars = [
            each.name.value for each in node.selection_set.selections if isinstance(each, FieldNode)
        ]
        self.is_connection = self.type.name.endswith("Connection")

    def everything(self):
        yield self
        for each in self.below:
            yield from each.everything()

    def requested(self, growth):
        if self.is_connection:
            return 2 + growth(self.arguments["first"]) * sum(each.requested(growth) for each in self.below)
        if self.name == "pageInfo":
            return 0
        return len(self.arguments.get("ids", [1])) * (1 + sum(each.requested(growth) for each in self.below))

    def actual(self, value, growth):
        """A plain list is priced as its dearest member, since the request could not know its length."""
        if value is None or self.name == "pageInfo":
            return 0
        if self.is_connection:
            rows = value.get("nodes", [])
            each = [self.below[0].actual(row, growth) for row in rows]
            return 2 + math.ceil(growth(len(rows)) * sum(each) / (len(rows) or 1))
        if isinstance(value, list):
            each = [self.actual(row, growth) for row in value]
            return sum(each) if "ids" in self.arguments else max(each, default=0)
        return 1 + sum(each.actual(value.get(each.name), growth) for each in self.below)


def selected_in(schema, parent, selection, variables):
    """Objects only, since scalars are free."""
    found = []
    for node in selection.selections:
        if not isinstance(node, FieldNode):
            found += selected_in(
                schema, schema.type_map[node.type_condition.name.value], node.selection_set, variables
            )
        elif node.name.value != "__typename" and not is_leaf_type(
            get_named_type(parent.fields[node.name.value].type)
        ):
            found.append(Selected(schema, parent, node, variables))
    return found
