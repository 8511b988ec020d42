"""What the `*_about` and `*_examples` tools say."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from tango_core.domain.errors import BadRequest, TangoError
from tango_core.domain.pages import ROW_BUDGET
from tango_core.domain.replies import Query
from tango_core.domain.text import clip, counted, some_of
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import BUILT_IN, plain_name
from tango_core.workspace.documents import shortened
from tango_core.workspace.events.steps import MAX_EVENT_CHARACTERS
from tango_core.workspace.filters.conditions import MAX_VALUES
from tango_core.workspace.filters.files import registration_in
from tango_core.workspace.filters.steps import MAX_CONDITIONS, MAX_DEPTH
from tango_core.workspace.filters.tables import SHOP_TABLES, registering_file, table_named, table_names
from tango_core.workspace.forms.definition import form_named
from tango_core.workspace.models.common import MAX_NESTING, About, AboutQuery, Example, Examples, Offered
from tango_core.workspace.models.events import MAX_EVENTS_A_CALL, MAX_SOURCES
from tango_core.workspace.objects.drafts import DRAFTS
from tango_core.workspace.revisions import MAX_STATE_CHARACTERS

# By name: what gives its description, and what gives its definition.
Offers = Mapping[str, tuple[Callable[[], str], Callable[[], Any]]]
_BUDGET = ROW_BUDGET - 3_000


def about(topic: str, call: CallContext, query: AboutQuery) -> About:
    offers = _OFFERS[topic](call) if topic in _OFFERS else {}
    if query.name is None:
        every = [_listed(name, describe) for name, (describe, _) in offers.items()]
    elif (name := plain_name(query.name)) in offers:
        describe, define = offers[name]
        every = [
            Offered(name=name, description=clip(describe(), 1_000), definition=shortened(define(), _BUDGET))
        ]
    else:
        raise BadRequest(
            f"There is no '{query.name}' to describe. Choose from: {some_of(offers, 30) or 'nothing'}."
        )
    shown = call.snapshot.fitting(every, _BUDGET)
    more = [f"Left out for length: {counted(len(every) - len(shown), 'name')}."] * (len(shown) < len(every))
    guide = (BUILT_IN / "guides" / f"{topic}.md").read_text("utf-8")
    return About(**call.snapshot.header(more), guide=guide, available=shown, limits=_limits(call)[topic])


def examples(topic: str, call: CallContext, _query: Query) -> Examples:
    stored = TypeAdapter(list[Example]).validate_json((BUILT_IN / "examples" / f"{topic}.json").read_bytes())
    notes = [
        "These run in order on the demo shop. A value in <angle brackets> is that field of an earlier reply."
    ]
    return Examples(**call.snapshot.header(notes), examples=stored)


def _listed(name: str, describe: Callable[[], str]) -> Offered:
    """One file's mistake hides no other file."""
    try:
        return Offered(name=name, description=clip(describe(), 300))
    except TangoError as error:
        return Offered(name=name, description=f"Cannot be used. {error}")


def _tables(call: CallContext) -> Offers:
    def describe(name: str) -> str:
        file = registering_file(call.config, name)
        return registration_in(file).description if file else SHOP_TABLES[name].description

    def define(name: str) -> Any:
        return dict(table_named(call, name).fields)

    return _offers(table_names(call.config), describe, define)


def _schemas(call: CallContext, but: Iterable[str]) -> Offers:
    names = [name for name in call.config.names("schemas") if name not in but]
    return _offers(
        names, lambda name: call.schema(name).description, lambda name: call.schema(name).definition
    )


def _forms(call: CallContext) -> Offers:
    form = partial(form_named, call.config)
    return _offers(
        call.config.names("forms"),
        lambda name: form(name).description or "",
        lambda name: form(name).model_dump(exclude_defaults=True),
    )


def _offers(names: Iterable[str], describe: Callable[[str], str], define: Callable[[str], Any]) -> Offers:
    return {name: (partial(describe, name), partial(define, name)) for name in names}


_OFFERS: dict[str, Callable[[CallContext], Offers]] = {
    "filter": _tables,
    "object": partial(_schemas, but=["stock_count"]),
    "form": _forms,
    "event": partial(_schemas, but=DRAFTS),
}


def _limits(call: CallContext) -> dict[str, dict[str, int | float]]:
    settings = call.config.settings
    pages = {"pageSize": settings.page_size, "maxPageSize": settings.max_page_size}
    return {
        "middleware": {
            "expireAfterDays": settings.expire_after_days,
            "maxRevisions": settings.max_revisions,
            "maxStateCharacters": MAX_STATE_CHARACTERS,
        },
        "filter": {
            "squashAfter": settings.filter_squash_after,
            "maxConditions": MAX_CONDITIONS,
            "maxDepth": MAX_DEPTH,
            "maxValues": MAX_VALUES,
            **pages,
        },
        "object": {"squashAfter": settings.object_squash_after, "maxDepth": MAX_NESTING, **pages},
        "form": {"squashAfter": settings.other_squash_after},
        "event": {
            "squashAfter": settings.other_squash_after,
            "maxEventsInACall": MAX_EVENTS_A_CALL,
            "maxEventCharacters": MAX_EVENT_CHARACTERS,
            "maxSources": MAX_SOURCES,
            **pages,
        },
        "dictionary": {**pages},
        "log": {"pageSize": settings.log_page_size, "maxPageSize": settings.max_page_size},
    }
