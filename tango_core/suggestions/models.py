"""Questions to start with."""

from tango_core.domain.replies import Reply


class Suggestions(Reply):
    questions: list[str]
