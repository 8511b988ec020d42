"""What the doctor reports."""

from collections.abc import Callable
from enum import StrEnum

from pydantic import Field, computed_field

from tango_core.domain.replies import Model


class Verdict(StrEnum):
    OK = "ok"
    FIXED = "fixed"
    WARNING = "warning"
    PROBLEM = "problem"


class Finding(Model):
    subject: str
    verdict: Verdict
    message: str = Field(description="How it stands and, if that is wrong, how to mend it.")
    notes: list[str] = Field(default_factory=list)
    log: str | None = Field(None, description="Where a client writes about its servers.")
    # Gives the sentences to tell the user, or raises a TangoError.
    repair: Callable[[], list[str]] | None = Field(None, exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fixable(self) -> bool:
        return self.repair is not None


class Report(Model):
    ok: bool = Field(description="No problem is left. There may be warnings.")
    findings: list[Finding]


Check = Callable[[], Finding]
