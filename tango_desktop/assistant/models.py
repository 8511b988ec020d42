"""What `tango ask --json` prints."""

from typing import Any, Literal

from tango_core.domain.replies import Model

# "refused" is by a guard or the user, and then Tango's server never saw the call.
Outcome = Literal["ok", "error", "refused"]


class Step(Model):
    tool: str
    # The model's own text where that is not a JSON object.
    arguments: dict[str, Any] | str
    outcome: Outcome
    # The tool's whole reply, or what went wrong.
    result: dict[str, Any] | str


class Transcript(Model):
    shop: str
    host: str
    model: str | None
    question: str
    rounds: int = 0
    calls: list[Step]
    answer: str | None = None
    notes: list[str]
