"""Checking an installation. Repairs touch permissions and Tango's own entries, never a shop."""

from collections.abc import Iterator

from tango_core import TangoError
from tango_desktop.doctor import entries, storage
from tango_desktop.doctor.models import Check, Finding, Report, Verdict

__all__ = ["Finding", "Report", "Verdict", "examine"]


def examine(fix: bool = False) -> Iterator[Finding]:
    """Gives each finding as it is made, since reading a large shop or starting a server takes seconds."""
    for checks in (storage.checks, entries.checks):
        for check in checks():
            finding = check()
            yield _repaired(finding, check) if fix else finding


def _repaired(before: Finding, check: Check) -> Finding:
    if before.repair is None:
        return before
    try:
        told = before.repair()
    except TangoError as refusal:
        return before.model_copy(update={"message": str(refusal), "repair": None})
    after = check()
    after.repair = None
    if after.verdict is Verdict.OK:
        after.verdict, after.notes = Verdict.FIXED, told
    return after
