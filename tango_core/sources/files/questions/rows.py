"""A table's rows as a question's sample."""

from collections.abc import Sequence

from tango_core.domain.import_questions import Sample
from tango_core.sources.files.batch import Row

# Enough to find a row again. A sample may be kept on disk, so it holds no street or phone.
_LANDMARKS = (("order_id",), ("title", "name", "sku"))


def sample_of(rows: Sequence[Row], *fields: str) -> Sample:
    if not rows:
        return Sample()
    names, cells = rows[0].batch.places.columns, rows[0].batch.columns
    known = [field for field in names if field in cells]
    landmarks = [field for kind in _LANDMARKS for field in [each for each in kind if each in known][:1]]
    shown = [field for field in dict.fromkeys([*landmarks, *fields]) if field in known]
    return Sample.of(
        ["Row", *(names[field] for field in shown)],
        ([row.number, *(row.batch.cells(field)[row.position] for field in shown)] for row in rows),
    )
