"""Arguments and answers of the questions about sales."""

from tango_core.sales.models.metrics import SalesMetrics, SalesMetricsQuery
from tango_core.sales.models.status import ShopStatus

__all__ = ["SalesMetrics", "SalesMetricsQuery", "ShopStatus"]
