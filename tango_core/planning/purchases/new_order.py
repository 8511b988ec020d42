"""Makes a purchase order, from given lines or from the buy list."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal

from sqlalchemy import select

from tango_core.catalog.lookup import ProductRow, one_product, products_by_key, supplier_named
from tango_core.domain.advice import SAVE_PURCHASE, argument
from tango_core.domain.errors import BadRequest
from tango_core.domain.money import from_micros, money_text, to_micros
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.purchases import Purchase, PurchaseLine
from tango_core.domain.text import counted, fold, one_line, some_of
from tango_core.planning.demand import last_sales_day
from tango_core.planning.models.plan import NO_SUPPLIER, PlanQuery, Policy
from tango_core.planning.models.purchases import NewPurchase, Purchased, WantedLine
from tango_core.planning.purchases.lead_times import ASSUMED_LEAD_DAYS, LeadTimes
from tango_core.planning.purchases.order_list import shown_in_short
from tango_core.planning.purchases.plan import plan_purchases
from tango_core.store.bulk import next_id
from tango_core.store.journal import Begin
from tango_core.store.purchases import add_purchase, read_purchases
from tango_core.store.snapshot import Snapshot
from tango_core.store.suppliers import Terms, read_terms, supplier_names, supplier_of
from tango_core.store.tables import products, purchase_orders

_WITHOUT_SUPPLIER = select(products.c.id).where(
    products.c.supplier == "", products.c.vendor == "", products.c.stock.is_not(None)
)
Wanted = list[tuple[ProductRow, PurchaseLine]]


def create_purchase_order(snapshot: Snapshot, begin: Begin, query: NewPurchase) -> Purchased:
    if query.lines and query.budget is not None:
        raise BadRequest(
            f"Nothing was ordered: give {argument('lines')} or a {argument('budget')} to plan them with, not "
            "both."
        )
    wanted, supplier, earlier = _asked(snapshot, query)
    if earlier:
        notes = [
            f"Nothing new was ordered: this repeats {earlier.number}. A new {argument('reference')} makes a "
            "second order."
        ]
        order = shown_in_short(snapshot, earlier, notes)
        return Purchased(**snapshot.header(notes), created=False, change_id=None, purchase_order=order)

    notes = []
    wanted = wanted or _planned(snapshot, query, supplier, notes)
    lead_times = LeadTimes(snapshot)
    timings = [lead_times.timing(row, 0, supplier) for row, _ in wanted]
    lead = max(each.arrives for each in timings)
    purchase = Purchase(
        id=next_id(snapshot.connection, purchase_orders),
        supplier=supplier,
        at=datetime.now().isoformat("T", "seconds"),
        expected_on=query.expected_on or snapshot.today + lead * ONE_DAY,
        currency=snapshot.currency,
        reference=one_line(query.reference or ""),
        note="\n".join(map(one_line, (query.note or "").splitlines())),
        policy=_policy(query),
        lines=[line for _, line in wanted],
    )
    with begin() as change:
        add_purchase(snapshot.connection, purchase, change.id)
        change.affects_products = False
        change.subjects.add(purchase.number)
        units = counted(sum(line.quantity for line in purchase.lines), "unit")
        change.summary = f"Made {purchase.number} for {units}" + (f" from {supplier}" if supplier else "")

    notes.append(f"Tango has not sent it. {SAVE_PURCHASE.of(purchase.number)} gives a page or CSV to send.")
    if any(each.is_assumed for each in timings) and query.expected_on is None:
        notes.append(f"The expected date assumes a lead time of {ASSUMED_LEAD_DAYS} days where none is set.")
    notes += [*_overdue(snapshot, purchase.expected_on), *_doubts(snapshot, wanted, supplier)]
    order = shown_in_short(snapshot, purchase, notes)
    return Purchased(**snapshot.header(notes), created=True, change_id=change.id, purchase_order=order)


def foresee(
    snapshot: Snapshot, query: NewPurchase
) -> tuple[list[PurchaseLine], str, Purchase | None, list[str]]:
    """For an order with given lines: those, the supplier, the order that it would repeat, and any doubts."""
    wanted, supplier, earlier = _asked(snapshot, query)
    doubts = [*_overdue(snapshot, query.expected_on), *_doubts(snapshot, wanted, supplier)]
    return [line for _, line in wanted], supplier, earlier, doubts


def _asked(snapshot: Snapshot, query: NewPurchase) -> tuple[Wanted, str, Purchase | None]:
    wanted = _given(snapshot, query.lines or ())
    supplier = _supplier(snapshot, query, wanted)
    return wanted, supplier, _repeated(snapshot, query, supplier, [line for _, line in wanted])


def _overdue(snapshot: Snapshot, expected_on: date | None) -> Iterator[str]:
    if expected_on and expected_on < snapshot.today:
        yield f"The expected date, {expected_on}, has passed, so the order counts as overdue."


def _given(snapshot: Snapshot, lines: Sequence[WantedLine]) -> Wanted:
    wanted: dict[str, tuple[ProductRow, PurchaseLine]] = {}
    for line in lines:
        row = one_product(snapshot, line.sku)
        if row.key in wanted:
            raise BadRequest(f"Nothing was ordered: {row.name} is listed twice. Give it one quantity.")
        cost = row.buying_price if line.unit_cost is None else to_micros(Decimal(str(line.unit_cost)))
        wanted[row.key] = row, PurchaseLine(row.key, row.sku, row.name, line.quantity, cost)
    return list(wanted.values())


def _planned(snapshot: Snapshot, query: NewPurchase, supplier: str, notes: list[str]) -> Wanted:
    policy = query.model_dump(include=set(Policy.model_fields))
    plan = plan_purchases(
        Snapshot(snapshot.connection, snapshot.name), PlanQuery(supplier=supplier or NO_SUPPLIER, **policy)
    )
    if plan.out_of_date:
        raise BadRequest(
            f"Nothing was ordered: the orders end on {last_sales_day(snapshot)}, too long ago to buy from "
            f"the plan. Import fresh orders and stock, or give {argument('lines')} to order anyway."
        )
    quantities = {line.product_id: line.quantity for line in plan.lines if line.quantity}
    if not quantities:
        within = " within that budget" if query.budget is not None else ""
        terms = "".join(f" {each.terms}" for each in plan.suppliers if each.terms)
        raise BadRequest(
            f"Nothing was ordered: the plan has nothing to buy{within}.{terms} Give {argument('lines')} to "
            "order anyway."
        )
    notes += plan.notes
    rows = products_by_key(snapshot, quantities)
    return [
        (rows[key], PurchaseLine(key, rows[key].sku, rows[key].name, quantity, rows[key].buying_price))
        for key, quantity in quantities.items()
    ]


def _supplier(snapshot: Snapshot, query: NewPurchase, wanted: Wanted) -> str:
    """Blank for products that have none. With lines, it may be one that no product has."""
    known = supplier_names(snapshot.connection)
    if query.supplier and fold(query.supplier) == fold(NO_SUPPLIER):
        return ""
    if query.supplier and wanted:
        return known.get(fold(query.supplier), one_line(query.supplier))
    if query.supplier:
        return supplier_named(snapshot, query.supplier)
    names = {known.get(fold(supplier_of(row)), "") for row, _ in wanted} or set(known.values())
    if not wanted and snapshot.connection.scalar(_WITHOUT_SUPPLIER) is not None:
        names.add("")
    if len(names) > 1:
        choice = some_of([*sorted(names - {""}), *([NO_SUPPLIER] if "" in names else [])], 12)
        raise BadRequest(
            f"Nothing was ordered: an order goes to one supplier. Give {argument('supplier')}: {choice}."
        )
    return min(names, default="")


def _repeated(
    snapshot: Snapshot, query: NewPurchase, supplier: str, lines: list[PurchaseLine]
) -> Purchase | None:
    """Without a reference, a retry is told by an untouched order of today that was asked for alike."""
    for purchase in reversed(read_purchases(snapshot.connection)):
        same_lines = set(lines) == set(purchase.lines) if lines else purchase.policy == _policy(query)
        alike = purchase.supplier == supplier and same_lines
        if query.reference and fold(query.reference) == fold(purchase.reference):
            if not alike:
                raise BadRequest(
                    f"Nothing was ordered: {purchase.number} has that {argument('reference')} and other "
                    "lines."
                )
            return purchase
        is_fresh = purchase.at[:10] == snapshot.today.isoformat() and not purchase.deliveries
        on_the_same_day = query.expected_on in (None, purchase.expected_on)
        if not query.reference and alike and is_fresh and on_the_same_day:
            return purchase
    return None


def _policy(query: NewPurchase) -> str:
    return "" if query.lines else query.model_dump_json(include=set(Policy.model_fields))


def _doubts(snapshot: Snapshot, wanted: Wanted, supplier: str) -> Iterator[str]:
    terms = read_terms(snapshot.connection).get(fold(supplier), Terms())
    if all(line.unit_cost is not None for _, line in wanted):
        value = sum(line.quantity * (line.unit_cost or 0) for _, line in wanted)
        for term, least in (
            ("minimum order", terms.min_order_value),
            ("free freight", terms.free_freight_from),
        ):
            if value < least:
                amount = money_text(from_micros(least) or 0, snapshot.currency)
                yield f"It is below the supplier's {term} of {amount}."
    for doubt, names in {
        "Usually bought from another supplier": [
            f"{row.name} ({supplier_of(row)})"
            for row, _ in wanted
            if fold(supplier_of(row)) not in ("", fold(supplier))
        ],
        "Not whole packs": [
            row.name
            for row, line in wanted
            if (row.case_pack or not row.in_fractions) and line.quantity % (row.case_pack or 1)
        ],
        "Below the minimum order": [row.name for row, line in wanted if line.quantity < (row.min_order or 0)],
        "A bundle, whose stock is its components'": [row.name for row, _ in wanted if row.components],
        "Not goods on sale": [row.name for row, _ in wanted if row.kind != "goods" or row.status != "active"],
    }.items():
        if names:
            yield f"{doubt}: {some_of(names, 3)}."
