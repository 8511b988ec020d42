"""Answers about other files that decided how this one is read. The merchant is told, as one may be wrong."""

from tango_core.domain.advice import option
from tango_core.domain.emails import without_addresses
from tango_core.domain.text import clip, one_line, some_of
from tango_core.sources.files.options import DISCOUNT_UNITS, Answers

_ORDERS = {"dmy": ("the day is first", "mdy"), "mdy": ("the month is first", "dmy")}
_MARKS = {"point": "comma", "comma": "point"}


class Recalled:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._topics: set[str] = set()
        self._statuses: dict[str, str] = {}

    def use(self, topic: str) -> None:
        self._topics.add(topic)

    def use_status(self, keyword: str, spelling: str) -> None:
        self._statuses.setdefault(keyword, clip(without_addresses(one_line(spelling)), 30))

    def notes(self) -> list[str]:
        answers, said = self._answers, {}
        if answers.date_order and "date_order" in self._topics:
            words, other = _ORDERS[answers.date_order]
            said[words] = option("date_order", other)
        if answers.decimal and "decimal" in self._topics:
            said[f"the decimal mark is the {answers.decimal}"] = option("decimal", _MARKS[answers.decimal])
        if answers.discount and "discount" in self._topics:
            said[f"discounts are '{answers.discount}' ({DISCOUNT_UNITS[answers.discount]})"] = option(
                "discount"
            )
        if self._statuses:
            meanings = (f"'{word}' means {answers.statuses[key]}" for key, word in self._statuses.items())
            said[some_of(meanings)] = option("status", "WORD=MEANING")
        if not said:
            return []
        return [
            f"Read as you answered for another file with these columns: {'; '.join(said)}. If that is wrong, "
            f"undo any import of this file, and import it with {' or '.join(said.values())}."
        ]
