"""Text that is not UTF-8. Most encodings accept any bytes, so only a reader can tell which is right."""

import codecs
import re
from contextlib import suppress

from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion, Sample

# How much of a file is searched for telling words.
SEARCHED_BYTES = 8_000_000
_NARROW = {
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp932": "Japanese",
    "gb18030": "Chinese",
}
_WIDE = {"utf-16-le": "UTF-16", "utf-16-be": "UTF-16, big-endian"}
_WORD = re.compile(rb'[^\s,;"]+')


def encoding_question(file: str, start: bytes) -> ImportQuestion:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        labels, pieces = {"utf-16": "UTF-16"}, [start[:80]]
    elif b"\0" in start[:80]:
        labels, pieces = _WIDE, [start[:80]]
    else:
        labels, pieces = _NARROW, _telling_words(start)
    choices = []
    for encoding, label in labels.items():
        with suppress(UnicodeError):
            codecs.getincrementaldecoder(encoding)().decode(start)
            words = Sample.of((piece.decode(encoding, "ignore") for piece in pieces), ()).headings
            choices.append(Choice(label, Answer("encoding", encoding, file), " · ".join(words)))
    return ImportQuestion(
        "Which of these is spelt right?",
        f"{file} is not UTF-8 text, and does not say what it is.",
        choices=tuple(choices),
        other=Choice("Another encoding", Answer("encoding", "", file), "Its name, such as cp1253"),
    )


def _telling_words(start: bytes) -> list[bytes]:
    """Each has a letter that those before it lack."""
    seen, words = set(range(128)), []
    for line in start.splitlines():
        for word in () if line.isascii() else _WORD.findall(line):
            if not seen.issuperset(word):
                seen.update(word)
                words.append(word)
                if len(words) == SAMPLE_ROWS:
                    return words
    return words
