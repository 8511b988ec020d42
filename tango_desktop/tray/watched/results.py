"""How the import of some files went, as one message."""

from dataclasses import dataclass

from tango_core.changes.models import ImportSummary
from tango_core.domain.text import counted, one_line, some_of
from tango_desktop.tray import actions
from tango_desktop.tray.import_questions import announcement
from tango_desktop.tray.message import Message
from tango_desktop.tray.watched.files import Files
from tango_desktop.tray.watched.record import Question

# Neither a notification nor a dialog can scroll.
MAX_EXPLAINED = 5


@dataclass(frozen=True)
class Result:
    """With a summary, a question or the reason for a refusal. With none, the files were declined before."""

    files: Files
    summary: ImportSummary | None = None
    reason: str = ""
    question: Question | None = None

    @property
    def names(self) -> str:
        return names_of(self.files)

    @property
    def skipped_rows(self) -> int:
        return sum(sum(file.skipped.values()) for file in self.summary.files) if self.summary else 0


def names_of(files: Files) -> str:
    return some_of((one_line(path.name) for path in files), shown=3)


def report(results: list[Result], shop: str) -> Message:
    if len(results) == 1:
        return _message(results[0], shop)
    # Questions and what was left out come first, because a system may cut a notification short.
    results = sorted(
        results, key=lambda result: (not result.question, bool(result.summary), -result.skipped_rows)
    )
    told = [_message(result, shop) for result in results[:MAX_EXPLAINED]]
    parts = [f"{message.heading}\n{message.text}" for message in told]
    rest = results[MAX_EXPLAINED:]
    if asked := [result.names for result in rest if result.question]:
        parts.append(f"Also waiting for your answer: {some_of(asked)}.")
    if refused := [result.names for result in rest if result.reason]:
        parts.append(f"Also not imported: {some_of(refused)}. Import one from the menu to see why.")
    if imported := [result.names for result in rest if result.summary]:
        skipped = counted(sum(result.skipped_rows for result in rest), "row")
        parts.append(f"Also imported, with {skipped} skipped: {some_of(imported)}.")
    count = sum(len(result.files) for result in results if result.summary)
    arrived = sum(len(result.files) for result in results)
    return Message(f"Imported {count:,} of {arrived:,} files into {shop}", "\n\n".join(parts))


def _message(result: Result, shop: str) -> Message:
    if result.summary:
        heading = f"Imported {result.names} into {result.summary.shop}"
        return Message(heading, actions.import_account(result.summary))
    if result.question and result.question.open:
        return announcement(result.names, result.question.open[0])
    if result.question:
        return Message(
            f"Import {result.names} into {shop}?",
            f"{result.question.doubt} Nothing changes until you answer in Tango's menu.",
        )
    return Message(f"{result.names} was not imported into {shop}", result.reason)
