"""The columns of sales figures, from the measures' declarations."""

from tango_core.domain.fields import LEADING_MEASURES, PUBLIC_MEASURES
from tango_core.sales.models.report import Group, MeasuredOn, SalesReport, SalesRow
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import spaced


def usual_measures(most: int | None = None) -> list[str]:
    return [name for name in PUBLIC_MEASURES if name in LEADING_MEASURES[:most]]


def main_measure(report: SalesReport) -> str:
    """The first that is known: a shop without prices still has units."""
    return next(name for name in LEADING_MEASURES if getattr(report.totals, name) is not None)


def measure_column(name: str, optional: int = 0) -> Column[SalesRow]:
    measure = PUBLIC_MEASURES[name]
    # Sorting by a figure that a shop lacks is an error.
    sort = None if measure.shown == "known" else name
    kind = measure.type
    return Column(
        measure.title, name, kind if kind == "money" or kind == "percent" else "count", optional, sort
    )


def with_remark(row: Group) -> str:
    remark = "part" if row.partial else row.kind
    return f"{row.label} ({spaced(remark)})" if remark else row.label


def before_returns(measured_on: MeasuredOn) -> str:
    """To follow a change that is not one of net sales."""
    return "" if measured_on == "net_sales" else " before returns"
