"""Arguments and answers of the questions about sales."""

from tango_core.sales.models.change import ChangeQuery, SalesChange
from tango_core.sales.models.metrics import SalesMetrics, SalesMetricsQuery
from tango_core.sales.models.report import SalesReport, SalesReportQuery
from tango_core.sales.models.status import ShopStatus

__all__ = [
    "ChangeQuery",
    "SalesChange",
    "SalesMetrics",
    "SalesMetricsQuery",
    "SalesReport",
    "SalesReportQuery",
    "ShopStatus",
]
