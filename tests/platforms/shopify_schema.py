"""Shopify's official schema, fetched from its npm package, and the price and scopes of a query on it."""

import gzip
import hashlib
import json
import math
import os
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock
from graphql import FieldNode, build_client_schema, get_argument_values, get_named_type, is_leaf_type

from tests.support import ROOT, require

_PACKAGE = "@shopify/dev-mcp@1.16.0"
_FOLDER = ROOT / ".tools" / "shopify"
CHECKSUMS = {
    "2026-07": "5bcde995c89c59acdb2ee494378d96f45ce7378a16ec829a74b71d696a08ef19",
    "2026-10": "f3b522f264556925eada700e795e4a002a9cba83444ebcc6c0d724254a0c6593",
}
# Before a test replaces the home folder, which holds npm's settings.
_ENVIRONMENT = dict(os.environ)

# How a connection's price grows with its size: as documented, and as developers report from live replies.
DOCUMENTED, REPORTED = (lambda size: size), (lambda size: size and math.floor(2 * math.log(max(size, 2))))


def _fetch():
    """The package is only unpacked, because running it sends telemetry."""
    require(npm := shutil.which("npm"), "npm is needed to fetch Shopify's schema")
    with tempfile.TemporaryDirectory() as scratch:
        command = [npm, "pack", "--silent", "--no-update-notifier", "--cache", scratch, _PACKAGE]
        done = subprocess.run(command, cwd=scratch, env=_ENVIRONMENT, capture_output=True, text=True)
        require(done.returncode == 0, f"npm could not fetch Shopify's schema: {done.stderr}")
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
            for version in CHECKSUMS:
                content = package.extractfile(f"package/dist/data/admin_{version}.json.gz").read()
                (_FOLDER / f"{version}.json.gz").write_bytes(content)


@cache
def schema_of(version):
    """With the scopes that open each type and field. Any one of them will do."""
    _FOLDER.mkdir(parents=True, exist_ok=True)
    with FileLock(_FOLDER / "lock"):
        if not (path := _FOLDER / f"{version}.json.gz").exists():
            _fetch()
    content = path.read_bytes()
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
