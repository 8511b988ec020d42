"""What a word means. The shop's own names come first, so no term can change an answer that needed none."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar, cast

from sqlalchemy import func, select

from tango_core.catalog.lookup import in_category, products_named
from tango_core.domain.countries import country_code, country_name, is_country
from tango_core.domain.errors import BadRequest
from tango_core.domain.replies import Query
from tango_core.domain.text import clip, counted, fold, some_of
from tango_core.sales.query import labels_of
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import products
from tango_core.workspace.models.dictionary import Namespace
from tango_core.workspace.names import Names, Scope
from tango_core.workspace.stores import Name

Value = TypeVar("Value")
_ARGUMENTS: dict[str, Namespace] = {
    "category": "category",
    "sku": "product",
    "product": "product",
    "bought_with": "product",
    "country": "country",
}
_MOST_ECHOES = 6


def kind_of(namespace: str) -> str:
    """Of a term's saved name, whose description is the term's value."""
    return f"term:{namespace}"


def shops_own(snapshot: Snapshot, namespace: Namespace, text: str) -> str | None:
    """How the shop names what `text` names there without the dictionary."""
    if namespace == "category":
        spelling = select(func.min(products.c.category)).where(in_category(text))
        return cast(str | None, snapshot.connection.scalar(spelling))
    if namespace == "country":
        code = country_code(text)
        is_known = is_country(code) or (code and code in labels_of(snapshot.connection, "country").values())
        return country_name(code) if is_known else None
    try:
        return some_of(row.name for row in products_named(snapshot, text))
    except BadRequest:
        return None


class Words:
    def __init__(self, snapshot: Snapshot, names: Names) -> None:
        self._snapshot, self._names = snapshot, names
        self._echoes: list[str] = []

    def meant(self, namespace: Namespace, text: str) -> str:
        """What to use in place of `text`. Where that differs, the reply's notes say so."""
        scope, term = self._terms.get((kind_of(namespace), fold(text)), (None, None))
        if term is None or shops_own(self._snapshot, namespace, text):
            return text
        label, value = shops_own(self._snapshot, namespace, term.description), clip(term.description, 80)
        if label is None:
            raise BadRequest(
                f"In the {scope} dictionary '{text}' means the {namespace} '{value}', which this shop no "
                "longer has. `dictionary_add` gives the term another meaning."
            )
        named = f" ({clip(label, 80)})" if label != term.description else ""
        self._echo(
            f"'{clip(text, 60)}' was read as the {namespace} '{value}'{named}, from the {scope} dictionary."
        )
        return term.description

    @cached_property
    def _terms(self) -> dict[tuple[str, str], tuple[Scope, Name]]:
        """Read once, since one call can bring thousands of words. The narrowest scope stands."""
        return {(name.kind, name.name): (scope, name) for scope, name in reversed(list(self._names.all()))}

    def _echo(self, note: str) -> None:
        if note in self._echoes:
            return
        self._echoes.append(note)
        if (more := len(self._echoes) - _MOST_ECHOES) > 0:
            note = f"The dictionary gave the meaning of {counted(more, 'more word')}."
        if more > 1:
            self._snapshot.readings.pop()
        self._snapshot.readings.append(note)


def words_in(value: Any) -> Iterator[tuple[Namespace, str]]:
    """Of a query, and of the queries in its lists."""
    for name, inner in value if isinstance(value, Query) else ():
        if isinstance(inner, list):
            yield from (word for each in inner for word in words_in(each))
        elif name in _ARGUMENTS and isinstance(inner, str):
            yield _ARGUMENTS[name], inner


def reworded(value: Value, meant: Callable[[Namespace, str], str]) -> Value:
    if not isinstance(value, Query):
        return value
    changes: dict[str, Any] = {}
    for name, inner in value:
        if isinstance(inner, list):
            changes[name] = [reworded(each, meant) for each in inner]
        elif name in _ARGUMENTS and isinstance(inner, str):
            changes[name] = meant(_ARGUMENTS[name], inner)
    return value.model_copy(update=changes)
