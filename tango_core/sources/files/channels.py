"""The channel that a plain table's orders go in. A series of files stays in the one that it was given."""

import re

from tango_core.domain.advice import option
from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion
from tango_core.domain.text import fold, one_line
from tango_core.sources.files.dates import month_numbers
from tango_core.sources.files.options import Answers
from tango_core.sources.files.questions.rows import sample_of
from tango_core.sources.files.table import InputTable, Unsuitable


def channel_of(table: InputTable) -> str:
    """The header alone does not say, since one tool may write every channel's files."""
    given = table.options.channel and one_line(table.options.channel).replace(":", " ")
    series = _series(table.log.own_name)
    earlier = table.earlier.channels.get(series, [])
    if given is None and earlier and "" not in earlier:
        if len(earlier) > 1:
            none = option("channel", '""')
            raise Unsuitable(
                f"is named like files of the channels {' and '.join(earlier)}. Say which it is of with "
                f"{option('channel', 'NAME')}, or {none} for none.",
                _question(table, earlier),
            )
        table.log.notes.append(
            f"Its channel is '{earlier[0]}', like that of the earlier files of this name. "
            f"{option('channel', 'NAME')} gives it another."
        )
        return earlier[0]
    table.options.keep(table.header.mark, Answers(channels={series: [given or ""]}))
    return given or ""


def _question(table: InputTable, channels: list[str]) -> ImportQuestion:
    file, first = table.places.file, next(table.batches())
    return ImportQuestion(
        "Which channel is this file of?",
        f"{file} is named like files of several channels. Each channel has its own order numbers.",
        sample_of(list(first.rows(0, min(len(first), SAMPLE_ROWS))), "date"),
        tuple(Choice(name or "None", Answer("channel", name, file)) for name in (*channels, "")),
        Choice("Another channel", Answer("channel", "", file), "Its name"),
    )


def _series(name: str) -> str:
    """`ebay-March (2).csv` and `ebay_2026_04.csv` are of one."""
    return " ".join(word for word in re.findall(r"[^\W\d_]+", fold(name)) if word not in month_numbers())
