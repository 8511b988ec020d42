"""Saves a workspace in the current format, with its answers: `python -m tests.core.workspace.save_format`.

Run it once for each new format version. The files of a released version never change.
"""

import json
import os
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tango_core.shops import locations
from tango_core.workspace.stores.sql import FORMAT
from tests.calls import ask
from tests.core.workspace.steps import filtered, where


def make_workspace():
    """Gives a call for each kind of thing."""
    locations.private_dir("config").joinpath("settings.json").write_text('{"filter_squash_after": 2}')
    filtered(
        "products",
        where("category", value="tech"),
        [where("stock", "is_null"), where("price", "between", [1, 50])],
        where("sku", "not_in", ["X"]),
        alias="f",
    )
    ask("object_init", schema_name="order", values={"items": []}, alias="o")
    ask(
        "object_patch",
        object_id="o",
        values={"customer_name": "Zoë"},
        operations=[{"op": "add", "path": "/items/-", "value": {"sku": "prod_001"}}],
    )
    ask("object_save", object_id="o", name="Kept", scope="shared")
    ask("form_init", form_name="supplier_setup", alias="s")
    ask(
        "form_answer",
        form_id="s",
        answers={"supplier": "North", "products": ["prod_001"], "lead_time_days": 3, "sells_in_packs": True},
    )
    ask("form_back", form_id="s")
    ask("form_answer", form_id="s", question_id="sells_in_packs", value=False)
    ask("form_skip", form_id="s", question_id="min_order")
    start = ask("event_start", schema_name="stock_count")["logId"]
    for name, quantity in (("a", 1), ("b", 2)):
        ask("event_append", log_id=start, alias=name, events=[{"sku": "prod_001", "quantity": quantity}])
    merge = ask("event_merge", target_id="a", source_ids=["b"])
    ask(
        "event_merge_resolve",
        merge_id=merge["mergeId"],
        conflict_id=merge["conflicts"][0]["conflictId"],
        resolution="accept_source",
    )
    ask("event_merge_commit", merge_id=merge["mergeId"])
    ask("dictionary_add", term="gadgets", namespace="category", value="tech")
    return [
        ("filter_get_filter", {"filter_id": "f"}),
        ("object_resolve", {"object_id": "Kept"}),
        ("form_resolve", {"form_id": "s"}),
        ("event_read", {"log_id": "a"}),
        ("event_merge_inspect", {"merge_id": merge["mergeId"]}),
        ("dictionary_find", {}),
        ("middleware_list", {}),
    ]


if __name__ == "__main__":
    target = Path(__file__).parent / "saved" / str(FORMAT)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TANGO_DATA_DIR"] = folder
        calls = [(tool, given, ask(tool, **given)) for tool, given in make_workspace()]
        for _, _, reply in calls:
            del reply["asOf"], reply["notes"]
        target.with_suffix(".json").write_text(json.dumps({"at": int(time.time()), "calls": calls}) + "\n")
        with closing(sqlite3.connect(locations.workspace_dir("demo") / "workspace.db")) as connection:
            target.with_suffix(".sql").write_text("\n".join(connection.iterdump()) + "\n", encoding="utf-8")
