"""Ties the stored Stripe payments to the orders that they paid for."""

from collections.abc import Container
from datetime import UTC, datetime
from operator import attrgetter

from sqlalchemy import ColumnElement, Connection, func, select

from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion, Sample
from tango_core.domain.money import money_text, to_major
from tango_core.domain.payments import NAMED_ORDER, STRIPE, Charge, orders_paid
from tango_core.domain.records import COUNTED_STATUSES, SIMULATED, TABLE, Lookalikes
from tango_core.domain.text import counted
from tango_core.store.bulk import fetch_rows
from tango_core.store.documents import lookup_form
from tango_core.store.journal import Change
from tango_core.store.shop_settings import read_setting, remember_setting
from tango_core.store.tables import orders

_IN_TURN = attrgetter("at", "lookup")
_ANSWER = "stripe_lookalikes"
_STATUS = func.coalesce(orders.c.stated_status, orders.c.status)
_IS_STRIPE = orders.c.platform == STRIPE
# An export lists charges, and a sync the checkouts and invoices behind them.
_IS_EXPORTED = _IS_STRIPE & (orders.c.source_id == "")


def paid_orders(
    change: Change, duplicates: Container[int], answer: Lookalikes | None, may_ask: bool
) -> dict[int, int]:
    """The id of each payment's order, by the payment's id."""
    connection = change.connection
    if connection.scalar(select(orders.c.id).where(_IS_STRIPE).limit(1)) is None:
        return {}
    counts = _STATUS.in_(COUNTED_STATUSES)
    exported, synced = (
        _charges(connection, _IS_EXPORTED & counts),
        _charges(connection, _IS_STRIPE & ~_IS_EXPORTED),
    )
    is_order = _STATUS.in_([*COUNTED_STATUSES, "cancelled"]) & orders.c.platform.not_in([STRIPE, SIMULATED])
    others = [each for each in _charges(connection, is_order) if each.id not in duplicates]

    twice = orders_paid(exported, synced)
    in_both = twice.certain | twice.likely
    once = [each for each in (*exported, *synced) if each.id not in in_both and not each.is_void]
    paid, likely = orders_paid(sorted(once, key=_IN_TURN), others)
    if likely and _are_the_same(change, likely, answer, may_ask):
        paid |= likely
    return paid | in_both


def _are_the_same(change: Change, likely: dict[int, int], answer: Lookalikes | None, may_ask: bool) -> bool:
    if answer:
        remember_setting(change, _ANSWER, answer)
    elif not (answer := read_setting(change.connection, _ANSWER)) and may_ask:
        raise _undecided(change.connection, likely)
    elif may_ask and not {*likely, *likely.values()}.isdisjoint(change.order_ids):
        kind, other = ("the same", "different") if answer == "same" else ("other", "same")
        change.notes.append(
            f"As you answered before, Stripe payments that only look like orders count as {kind} sales. If "
            f"that is wrong, import again with {option('lookalikes', other)}."
        )
    return answer != "different"


def _undecided(connection: Connection, likely: dict[int, int]) -> UnreadableFile:
    def described(order_id: int) -> tuple[str, str]:
        facts = select(orders.c.number, orders.c.placed_at, orders.c.total, orders.c.currency)
        number, at, total, currency = connection.execute(facts.where(orders.c.id == order_id)).one()
        return number, f"{at[:10]}, {money_text(total and to_major(total, currency), currency)}"

    rows = [(*described(paid), *described(order)) for paid, order in sorted(likely.items())[:SAMPLE_ROWS]]
    payments, (payment, _, order, _) = counted(len(likely), "Stripe payment"), rows[0]
    same, different = (Answer("lookalikes", value, of="payments") for value in ("same", "different"))
    question = ImportQuestion(
        "Did these payments pay for these orders?",
        f"For {payments} there is an order of that day which shares only the amount or an email address.",
        Sample.of(("Payment", "Paid", "Order", "Ordered"), rows),
        (
            Choice("Yes, they are the same sales", same, "each counts once"),
            Choice("No, they are other sales", different, "both count"),
        ),
    )
    return UnreadableFile(
        f"{payments}, such as {payment}, may have paid for orders of their day, such as {order}, but they "
        f"share only an amount or an email. Add {option('lookalikes', 'same')} if so, or "
        f"{option('lookalikes', 'different')} if they are other sales.",
        [question],
    )


def _charges(connection: Connection, chosen: ColumnElement[bool]) -> list[Charge]:
    names = ("id", "lookup", "placed_at", "total", "currency", "email", "buyer_search", "payment_ids")
    only_lines = orders.c.platform.startswith(TABLE) & (orders.c.shipping == 0) & (orders.c.tax == 0)
    is_void = _STATUS.not_in(COUNTED_STATUSES)
    rows = select(*(orders.c[name] for name in names), orders.c.payment_method, is_void, only_lines)
    charges = []
    for row_id, lookup, at, total, currency, email, name, ids, *rest in fetch_rows(
        connection, rows.where(chosen)
    ):
        time, references = datetime.fromisoformat(at), list(map(_spelt, ids.split())) if ids else ()
        when = time.replace(tzinfo=time.tzinfo or UTC).timestamp(), bool(time.tzinfo)
        charges.append(
            Charge._make((row_id, lookup, *when, total, currency, email.casefold(), name, references, *rest))
        )
    return sorted(charges, key=_IN_TURN)


def _spelt(reference: str) -> str:
    """As a lookup is."""
    number = reference.removeprefix(NAMED_ORDER)
    return lookup_form(reference) if number == reference else NAMED_ORDER + lookup_form(number)
