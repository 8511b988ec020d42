"""Chooses the shop that an import goes into, and makes it if it is new."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike

from tango_core.changes.models import ImportSummary
from tango_core.domain.advice import USE_SHOP
from tango_core.domain.errors import (
    BadRequest,
    ShopDamaged,
    ShopNotFound,
    ShopTooNew,
    ShopUnreachable,
)
from tango_core.domain.import_questions import Answer, answered, which_shop
from tango_core.domain.money import UNKNOWN_CURRENCY, currency_code
from tango_core.domain.records import Source
from tango_core.domain.text import some_of
from tango_core.shop import Shop
from tango_core.shops import registry, servers
from tango_core.shops.access import open_shop
from tango_core.shops.answers import remember_answers, remembered_answers
from tango_core.shops.databases import database_of
from tango_core.shops.mappings import remember_mappings, remembered_mappings
from tango_core.shops.missing_currency import ask_for_the_currency
from tango_core.shops.new_shop import holding, new_shop
from tango_core.shops.settings import DEMO
from tango_core.sources.files import ReadOptions, file_sources
from tango_core.sources.files.options import check_encoding
from tango_core.store import schema
from tango_core.store.journal import Change
from tango_core.store.loader import Progress

FIRST_SHOP = "my-shop"


def import_files(
    paths: Iterable[str | PathLike[str]],
    *,
    shop: str | None = None,
    currency: str | None = None,
    options: ReadOptions | None = None,
    actor: str = "python",
    progress: Progress | None = None,
    needs_currency: bool = False,
) -> ImportSummary:
    """A refusal may have `questions`. Put the answers in `options.chosen`, and import again.

    With `needs_currency`, a new shop whose files name none is such a refusal too.
    """
    shop, currency = chosen_shop(options, shop), chosen_currency(options, currency)
    options = with_remembered(options, shop or usual_target())
    sources = file_sources(paths, options)
    needs_currency = needs_currency and not answered(options.chosen, "currency")
    summary = import_sources(
        sources,
        shop=shop,
        currency=currency,
        actor=actor,
        progress=progress,
        needs_currency=needs_currency,
        remember=partial(remember_answers, options),
    )
    remember_mappings(options.learned)
    return summary


def checked_answer(typed: Answer) -> Answer:
    """Refuses a slip at once, while it can still be corrected."""
    match typed.topic:
        case "currency":
            currency_code(typed.value)
        case "shop":
            registry.spelling(typed.value)
        case "encoding":
            check_encoding(typed.value)
    return typed


def chosen_shop(options: ReadOptions | None, shop: str | None) -> str | None:
    return answered(options.chosen if options else (), "shop").get("", shop)


def chosen_currency(options: ReadOptions | None, currency: str | None) -> str | None:
    chosen = answered(options.chosen if options else (), "currency").get("", currency)
    return currency if chosen == UNKNOWN_CURRENCY else chosen


def with_remembered(options: ReadOptions | None, shop: str | None = None) -> ReadOptions:
    """Columns are remembered for every shop, and other answers for the one that they were given for."""
    name = shop and registry.find(shop)
    answers = remembered_answers(name) if name else {}
    return replace(
        options or ReadOptions(),
        remembered=remembered_mappings(),
        earlier_answers=answers,
        learned={},
        answers={},
    )


def import_sources(
    sources: Sequence[Source],
    *,
    shop: str | None = None,
    currency: str | None = None,
    actor: str = "python",
    progress: Progress | None = None,
    needs_currency: bool = False,
    remember: Callable[[Change], None] | None = None,
) -> ImportSummary:
    """All or nothing. A `shop` that does not exist is made; without one, demo data is never the target."""
    currency = currency and currency_code(currency)
    name = registry.spelling(shop) if shop else usual_target()
    with holding(name):
        if registry.find(name):
            summary = open_shop(name, actor=actor).load(sources, currency, progress, remember)
        else:
            with new_shop(name) as database:
                summary = (new := Shop(name, database, actor)).load(sources, currency, progress, remember)
                if needs_currency and summary.currency == UNKNOWN_CURRENCY:
                    ask_for_the_currency(new, summary)

    summary.notes += leave_the_demo_for(summary.shop)
    return summary


def leave_the_demo_for(name: str) -> list[str]:
    """Makes it the active shop in place of demo data, and says which is active."""
    active = registry.find(registry.chosen_name())
    if not servers.shop_of_the_environment() and (active is None or _holds_demo_data(active)):
        registry.use_shop(name)
        return [f"'{name}' is now the active shop."]
    return [] if active == name else [f"The active shop is still '{active}'. {USE_SHOP.of(name)} switches."]


def usual_target() -> str:
    active = registry.active_shop_name()
    if servers.shop_of_the_environment() or not _holds_demo_data(active):
        return active
    own = [name for name in registry.shop_names() if not _holds_demo_data(name)]
    if len(own) > 1:
        raise BadRequest(
            f"The active shop is a demo. Switch to the shop this data belongs to, or name it with `--shop`: "
            f"{some_of(own, 20)}.",
            [which_shop("The active shop is a demo, which takes no imports.", shops=own)],
        )
    return own[0] if own else FIRST_SHOP


def likely_target() -> str | None:
    """For a preview, which needs no shop."""
    with suppress(BadRequest, ShopNotFound):
        return usual_target()
    return None


def _holds_demo_data(name: str) -> bool:
    if name == DEMO:
        return True
    try:
        with database_of(name, read_only=True).reading() as connection:
            return schema.stored_state(connection).demo is not None
    except (ShopDamaged, ShopTooNew, ShopUnreachable):
        return False
