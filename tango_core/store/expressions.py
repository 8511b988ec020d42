"""SQL that the two engines spell differently."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Integer, Text, bindparam, literal
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class Position(FunctionElement[int]):
    """Of a part in a text, from 1. It is 0 where the text lacks it."""

    type = Integer()
    inherit_cache = True


class JsonArray(FunctionElement[str]):
    """Its arguments as one text, which is fetched several times as fast as they are."""

    type = Text()
    inherit_cache = True


class _Numbers(FunctionElement[Any]):
    inherit_cache = True


class _Texts(FunctionElement[Any]):
    inherit_cache = True


def among(column: ColumnElement[Any], values: Iterable[Any]) -> ColumnElement[bool]:
    """A faster `IN` for writers. The read-only authorizer denies `json_each` in older SQLite."""
    listed = _Texts if isinstance(column.type, Text) else _Numbers
    return column.bool_op("IN")(listed(literal(json.dumps(list(values)))))


def among_ids(column: ColumnElement[int], ids: Sequence[int]) -> ColumnElement[bool]:
    """For readers, and for more ids than a statement can have parameters."""
    return column.in_(bindparam(None, ids, expanding=True, literal_execute=True))


def _spell(element: type[FunctionElement[Any]], sqlite: str, postgresql: str) -> None:
    @compiles(element)
    def spelt(call: FunctionElement[Any], compiler: SQLCompiler, **options: Any) -> str:
        form = postgresql if compiler.dialect.name == "postgresql" else sqlite
        return form.format(compiler.process(call.clauses, **options))


_spell(JsonArray, "json_array({})", "json_build_array({})::text")
_spell(Position, "instr({})", "strpos({})")
_spell(_Texts, "(SELECT value FROM json_each({}))", '(SELECT json_array_elements_text({}::json) COLLATE "C")')
_spell(_Numbers, "(SELECT value FROM json_each({}))", "(SELECT json_array_elements_text({}::json)::bigint)")
