"""Text that is not UTF-8. Most encodings accept any bytes, so only a reader can tell which is right."""

import codecs
import re
from collections.abc import Collection
from contextlib import suppress

from tango_core.domain.import_questions import Answer, Choice, ImportQuestion, Sample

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
_FIRST_WORDS = 2
_WORD = re.compile(rb'[^\s,;"]+')


def encoding_question(file: str, start: bytes) -> ImportQuestion:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        labels, pieces = _fitting({"utf-16": "UTF-16"}, start), [start[:80]]
    elif b"\0" in start[:80]:
        labels, pieces = _fitting(_WIDE, start), [start[:80]]
    else:
        labels = _fitting(_NARROW, start)
        pieces = _telling_words(start, labels)
    choices = (
        Choice(label, Answer("encoding", encoding, file), _spelt(pieces, encoding))
        for encoding, label in labels.items()
    )
    return ImportQuestion(
        "Which of these is spelt right?",
        f"{file} is not UTF-8 text, and does not say what it is.",
        choices=tuple(choices),
        other=Choice("Another encoding", Answer("encoding", "", file), "Its name, such as cp1253"),
    )


def _fitting(labels: dict[str, str], start: bytes) -> dict[str, str]:
    """Of several that read the whole file alike, the first will do."""
    found: dict[object, str] = {}
    for encoding in labels:
        with suppress(UnicodeError):
            text = codecs.getincrementaldecoder(encoding)().decode(start)
            found.setdefault(text if len(start) < SEARCHED_BYTES else encoding, encoding)
    return {encoding: labels[encoding] for encoding in found.values()}


def _telling_words(start: bytes, encodings: Collection[str]) -> list[bytes]:
    """The first with a letter beyond ASCII, and those that tell more of the encodings apart."""

    def spellings(words: list[bytes]) -> int:
        return len({_spelt(words, encoding) for encoding in encodings})

    seen, words = set(range(128)), list[bytes]()
    for line in start.splitlines():
        for word in () if line.isascii() else _WORD.findall(line):
            if not seen.issuperset(word):
                seen.update(word)
                if len(words) < _FIRST_WORDS or spellings([*words, word]) > spellings(words):
                    words.append(word)
    return words


def _spelt(pieces: list[bytes], encoding: str) -> str:
    return " · ".join(Sample.of((piece.decode(encoding, "ignore") for piece in pieces), ()).headings)
