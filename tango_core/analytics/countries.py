"""Where customers are. A customer's country is that of their latest document."""

from collections.abc import Iterator

from sqlalchemy import select

from tango_core.analytics.models import CountryQuery, Data, Meta, Resident, TopCountriesQuery, TopCountry
from tango_core.domain.countries import country_code, country_name, is_country
from tango_core.domain.text import counted, some_of
from tango_core.store.bulk import fetch_rows
from tango_core.store.customers import profiles
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import customer_countries, customers


def customers_in_country(snapshot: Snapshot, query: CountryQuery) -> Data[Resident]:
    code, totals, pager = country_code(query.country), _totals(snapshot), snapshot.pager(query)
    in_order = select(customers.c.id).where(customers.c.country == code).order_by(customers.c.key)
    ids = snapshot.connection.scalars(in_order.offset(pager.offset).limit(pager.limit)).all()
    found = profiles(snapshot.connection, ids)
    rows = (
        Resident(
            customer_id=each.key,
            name=each.name,
            email=snapshot.shown_email(each.email),
            city=each.city or None,
            country=country_name(code) or None,
        )
        for each in map(found.__getitem__, ids)
    )
    page, paging = pager.take(rows, totals.get(code, 0))
    notes = list(_notes(totals))
    if code not in totals and (known := [country_name(each) for each in totals if each]):
        notes.append(f"No customer is in '{query.country}'. Most are in: {some_of(known, 12)}.")
    meta = Meta(**snapshot.header(notes, pager.notes), **paging, country=country_name(code))
    return Data[Resident](data=page, meta=meta)


def top_countries(snapshot: Snapshot, query: TopCountriesQuery) -> Data[TopCountry]:
    totals, pager = _totals(snapshot), snapshot.pager(query)
    rows = [
        TopCountry(country=country_name(code), code=code if is_country(code) else None, customers=number)
        for code, number in totals.items()
        if code
    ]
    page, paging = pager.take(rows[pager.window], len(rows))
    notes = list(_notes(totals))
    if tied := [row.country for row in rows[pager.window.stop :] if row.customers == page[-1].customers]:
        notes.append(f"Tied with the last row: {some_of(tied)}.")
    return Data[TopCountry](data=page, meta=Meta(**snapshot.header(notes, pager.notes), **paging))


def _totals(snapshot: Snapshot) -> dict[str, int]:
    """Most customers first, then by code."""
    most_first = select(customer_countries).order_by(
        customer_countries.c.customers.desc(), customer_countries.c.country
    )
    return dict(fetch_rows(snapshot.connection, most_first))


def _notes(totals: dict[str, int]) -> Iterator[str]:
    if not totals:
        yield "This shop's orders name no customers."
    if unknown := totals.get(""):
        yield f"The country is unknown for {counted(unknown, 'customer')}."
