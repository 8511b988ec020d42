"""What `tango sync --verify` shows: the orders as Tango had them, beside those that were just read anew."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from tango_core.changes.models import DifferingOrder, Verification, VerifiedMonth
from tango_core.domain.money import MICROS, digits
from tango_core.domain.sales_by_day import Sale, by_month_and_day

Sales = Mapping[str, Sale]


def verification(
    had: Sales, has: Sales, synced_on: date, currency: str, months: Mapping[str, int], more: Mapping[str, int]
) -> Verification:
    """The platform's report has those `months`, and so much `more` of some orders."""
    none = Sale("", currency, ())
    had = {**had, **{key: now for key, now in has.items() if _only_went_on(had.get(key), now, synced_on)}}
    differing = []
    for key in {*had, *has, *more}:
        before, now = had.get(key, none), has.get(key, none)
        if before.amounts != now.amounts or key in more:
            code = now.currency if key in has else before.currency
            differing.append(
                DifferingOrder(
                    order_id=now.number or before.number or key,
                    currency=code,
                    total_sales=_major(before.total if before.amounts else None, code),
                    platform_sales=_major(now.total if now.amounts else None, code),
                    reported_sales=_major(now.total + more[key] if key in more else None, code),
                )
            )
    (orders, sales), (its_orders, its_sales) = (_by_month(each, currency) for each in (had, has))
    return Verification(
        currency=currency,
        months=[
            VerifiedMonth(
                month=month,
                orders=orders[month],
                platform_orders=its_orders[month],
                total_sales=sales[month] / MICROS,
                platform_sales=its_sales[month] / MICROS,
                reported_sales=_major(months.get(month), currency),
            )
            for month in sorted({key[:7] for key in (*sales, *its_sales, *months)})
        ],
        differing_orders=sorted(differing, key=lambda each: (len(each.order_id), each.order_id)),
    )


def _only_went_on(before: Sale | None, now: Sale, synced_on: date) -> bool:
    """An order or a refund since the last sync is no fault of that sync."""
    earlier = before.amounts if before else ()
    kept, added = now.amounts[: len(earlier)], now.amounts[len(earlier) :]
    return kept == earlier and all(day >= synced_on for day, _ in added)


def _by_month(sales: Sales, currency: str) -> tuple[Counter[str], Counter[str]]:
    """Orders in another currency are counted, and their amounts are not added to the shop's."""
    counted = [sale for sale in sales.values() if sale.amounts]
    amounts = by_month_and_day(sale for sale in counted if sale.currency == currency)
    orders = Counter(str(sale.amounts[0][0])[:7] for sale in counted)
    amounts.update(dict.fromkeys(orders, 0))
    return orders, amounts


def _major(micros: int | None, currency: str) -> float | None:
    return None if micros is None else round(micros / MICROS, digits(currency))
