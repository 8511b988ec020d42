"""Meta Ads Manager's export. Its purchases are Meta's attribution, and no sales."""

from collections.abc import Iterator

from tango_core.domain.records import Cost
from tango_core.sources.files.batch import Row
from tango_core.sources.files.formats.ad_exports import Days, read_spend
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable, Unsuitable

_NAMES = {
    "campaign": "Campaign name, Kampagnenname, Nom de la campagne, Nombre de la campaña",
    "ad set": "Ad set name, Name der Anzeigengruppe",
    "ad": "Ad name, Name der Anzeige",
}
_COLUMNS = _NAMES | {
    "spend": "Amount spent, Ausgegebener Betrag, Montant dépensé, Importe gastado",
    "currency": "Currency, Währung, Devise, Divisa",
    "day": "Day, Tag, Jour, Día, Date",
    "starts": "Reporting starts, Berichtsstart, Début des rapports, Inicio del informe",
    "ends": "Reporting ends, Berichtsende, Fin des rapports, Fin del informe",
}


def _recognise(header: Header) -> Columns | None:
    if not header.has(
        _COLUMNS["spend"], ", ".join([*_NAMES.values(), _COLUMNS["starts"], "Impressions, Reach"])
    ):
        return None
    if not (header.has(_COLUMNS["day"]) or header.has(_COLUMNS["starts"], _COLUMNS["ends"])):
        raise Unsuitable("is Meta's ad spend without its dates. Export it with the breakdown by day.")
    return header.find(_COLUMNS)


def _read(table: InputTable) -> Iterator[Cost]:
    moment, named = table.dates("day", "starts", "ends").moment, table.filled & _NAMES.keys()

    def days_of(row: Row) -> Days | None:
        names = [row.text(field) for field in named]
        # A pivot adds rows with "All" for the levels that they add up.
        if (named and not any(names)) or "All" in (*names, row.text("day")):
            return None
        if "day" in table.filled:
            day = row.read(moment, "day")
            return (day.date(), day.date()) if day else None
        first, last = row.read(moment, "starts"), row.read(moment, "ends")
        if not (first and last):
            raise row.refusal("ends" if first else "starts", "the date is missing. Export the file again.")
        return first.date(), last.date()

    return read_spend(table, "meta", days_of)


FORMAT = Format("Meta ad spend", _recognise, _read, ("day", "starts", "spend"))
