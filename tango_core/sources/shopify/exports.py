"""Bulk operations: Shopify writes a query's whole answer to a file, at no cost in points."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import count

from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.sources.shopify import queries
from tango_core.sources.shopify.client import Client, Node, Rejected
from tango_core.sources.values import MISSHAPEN
from tango_core.sources.web import PAUSES

_LONGEST_POLL_SECONDS = 10
# Shopify allows it ten days, and the next sync goes on waiting for it.
_MOST_POLLS = 1_000
_BUSY = ("OPERATION_IN_PROGRESS", "LIMIT_REACHED")
_FIELDS = {
    "LineItem": "lineItems",
    "FulfillmentOrder": "fulfillmentOrders",
    "InventoryLevel": "inventoryLevels",
}


class NoExport(Exception):
    """Says why. The same records can still be read page by page."""


class Exports:
    def __init__(self, client: Client) -> None:
        self._client = client

    def start(self, query: str) -> str:
        """Returns its id."""
        for pause in (*PAUSES, 0):
            started = self._ask(queries.START_EXPORT, query=query)["bulkOperationRunQuery"]
            if not (errors := started["userErrors"]):
                return str(started["bulkOperation"]["id"])
            if not (pause and errors[0].get("code") in _BUSY):
                break
            self._client.wait(pause, "Waiting for Shopify to finish another export")
        raise NoExport(self._client.web.safe(errors[0]["message"]))

    def records(self, export_id: str, skipped: int = 0) -> Iterator[Node]:
        """In the file's order, each with the nodes of its connections, which may lie anywhere in the file."""
        export = self._finished(export_id)
        # A database without a name spills to a temporary file, which goes when this process does.
        with closing(sqlite3.connect("")) as lines:
            lines.execute("CREATE TABLE lines (parent TEXT, id TEXT, line BLOB, UNIQUE (parent, id))")
            try:
                rows = self._rows(export["url"]) if export["url"] else ()
                lines.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?, ?)", rows)
            except MISSHAPEN:
                raise NoExport("its file is damaged") from None
            except PlatformFault as fault:
                raise NoExport(str(fault)) from None
            [(objects, roots)] = lines.execute("SELECT count(*), total(parent = '') FROM lines")
            if objects < int(export["objectCount"]) or roots < int(export["rootObjectCount"]):
                raise NoExport("its file is incomplete")
            in_turn = "SELECT line FROM lines NOT INDEXED WHERE parent = '' LIMIT -1 OFFSET ?"
            for (line,) in lines.execute(in_turn, [skipped]):
                record = json.loads(line, parse_float=Decimal)
                # A stock level's parent is the variant, or the item between them.
                parents = record["id"], record.get("inventoryItem", record)["id"]
                its_own = "SELECT id, line FROM lines WHERE parent IN (?, ?) ORDER BY length(id), id"
                for gid, child in lines.execute(its_own, parents):
                    record.setdefault(_FIELDS[gid.split("/")[3]], []).append(json.loads(child))
                yield record

    def _ask(self, text: str, /, **variables: str) -> Node:
        try:
            return self._client.ask(text, **variables)
        except AccessRefused:
            raise NoExport("access denied") from None
        except Rejected:
            raise NoExport("it rejects the request") from None

    def _finished(self, export_id: str) -> Node:
        for polls in count():
            export: Node = self._ask(queries.EXPORT, id=export_id)["bulkOperation"] or {"status": "GONE"}
            if export["status"] == "COMPLETED":
                break
            if export["status"] not in ("CREATED", "RUNNING"):
                said = export.get("errorCode") or export["status"]
                raise NoExport(self._client.web.safe(said).lower().replace("_", " "))
            if polls == _MOST_POLLS:
                raise PlatformFault(
                    "Shopify is still preparing its export. The next sync waits for it again."
                )
            doing = f"Exporting ({int(export['rootObjectCount']):,} done)"
            self._client.wait(min(0.5 * (polls + 1), _LONGEST_POLL_SECONDS), doing)
        return export

    def _rows(self, url: str) -> Iterator[tuple[str, str, bytes]]:
        for number, line in enumerate(self._client.web.lines(url)):
            if number % 1_000 == 0:
                self._client.wait(0, f"Downloading ({number:,} lines)")
            record = json.loads(line)
            yield record.get("__parentId", ""), record["id"], line
