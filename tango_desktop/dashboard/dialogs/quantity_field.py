"""A count, or a weight or length."""

import re

from tango_core import BadRequest
from tango_core.domain.quantities import exact
from tango_desktop.dashboard.dialogs.fields import Field


class QuantityField(Field):
    def parse(self, text: str) -> float:
        """A comma before three digits could be either kind of mark."""
        if not re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]{1,6}|,[0-9]{1,2})?", text):
            raise BadRequest(f"{self.label} must be a number without thousands marks, such as 1200 or 2.5.")
        return exact(float(text.replace(",", ".")))
