"""Works out what each table is, and makes sources of them."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike

from tango_core.domain.errors import UnreadableFile
from tango_core.domain.records import Source
from tango_core.domain.text import some_of
from tango_core.sources.files import column_map
from tango_core.sources.files.containers import sheets_at
from tango_core.sources.files.containers.sheet import Candidate, Headed, Sheet
from tango_core.sources.files.formats import (
    plain_orders,
    plain_products,
    project_tango,
    recognise,
    tango_export,
)
from tango_core.sources.files.formats.plain_columns import PRODUCTS
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.part import Part
from tango_core.sources.files.questions.columns import columns_question
from tango_core.sources.files.related import Related, as_related, titled_role
from tango_core.sources.files.source import FileSource
from tango_core.sources.files.table import Format, Unknown, UnnamedColumns, Unsuitable


def sources_at(paths: Iterable[str | PathLike[str]], options: ReadOptions) -> list[Source]:
    notes: list[str] = []
    sheets = sheets_at(paths, options.encoding_of, notes, options.is_database)
    headed = column_map.applied([(sheet, sheet.candidates()) for sheet in sheets], options)
    sources: list[FileSource] = []
    for family in (tango_export, project_tango):
        own, headed = family.sources_among(headed, options)
        sources += own
    sorter = _Sorter(headed, options)
    sources += sorter.sources()
    if not sources:
        raise (
            sorter.refusal(*sorter.passed_over[0]) if len(sorter.passed_over) == 1 else _nothing_known(sorter)
        )
    if sorter.passed_over:
        names = some_of((sheet.name for sheet, _ in sorter.passed_over), 12)
        notes.append(f"Left unread, as not orders, products or stock that Tango knows: {names}.")
    sources[0].notes += notes
    folders = {sheet.name: sheet.folder for sheet in sheets}
    for source in sources:
        source.log.folder = folders.get(source.log.name, "")
        source.notes += column_map.notes_on(source.log.name, headed)
    return list(sources)


class _Sorter:
    def __init__(self, headed: Sequence[Headed], options: ReadOptions) -> None:
        self._headed, self._options = headed, options
        self._related = Related(options)
        self.passed_over: list[tuple[Sheet, Unsuitable]] = []

    def sources(self) -> Iterator[FileSource]:
        known = {sheet: _recognised(candidates) for sheet, candidates in self._headed}
        self._gather_related(known)
        joined = {part.sheet for parts in self._related.parts.values() for part in parts}
        for sheet, found in known.items():
            if sheet in joined:
                continue
            if isinstance(found, tuple) and not _is_an_aside(sheet, found[0], found[1]):
                top, format, columns = found
                part = Part(sheet, top, columns, format.anchors, format.remarks)
                has_returns = format is plain_orders.FORMAT and self._related.parts["returns"]
                yield FileSource(
                    self._related.with_returns(part) if has_returns else part,
                    format.name,
                    format.read,
                    self._options,
                )
                continue
            reason = (
                found if isinstance(found, Unsuitable) else Unknown("holds no orders, products or stock.")
            )
            is_foreign = isinstance(reason, Unknown) or (
                sheet.is_in_database and titled_role(sheet) not in ("orders", "items")
            )
            if not (sheet.is_one_of_many and is_foreign):
                raise self.refusal(sheet, reason)
            self.passed_over.append((sheet, reason))
        yield from self._related.sources()

    def refusal(self, sheet: Sheet, reason: Unsuitable) -> UnreadableFile:
        tops, message = dict(self._headed)[sheet], f"{sheet.name} {reason}"
        if not isinstance(reason, UnnamedColumns):
            return UnreadableFile(message)
        question = columns_question(sheet, tops, f"{sheet.name} {reason.cause}")
        is_a_table = len(question.columns) > 1 and question.sample.rows
        return UnreadableFile(message, [question] if is_a_table else [])

    def _gather_related(self, known: dict[Sheet, "_Recognised"]) -> None:
        """Only tables that another one needs are joined. The rest stand alone."""
        found = Related(self._options).parts
        for sheet, candidates in self._headed:
            alone = known[sheet]
            format = alone[1] if isinstance(alone, tuple) else None
            if isinstance(alone, tuple) and not sheet.is_in_database and _is_an_aside(sheet, *alone[:2]):
                continue
            # A database's items often have a time of their own, and would pass for whole orders.
            is_items = format is plain_orders.FORMAT and titled_role(sheet) == "items"
            if (format in (None, plain_products.FORMAT) or is_items) and (
                related := as_related(sheet, candidates)
            ):
                found[related[0]].append(related[1])
        kept = self._related.parts
        if found["items"] and found["orders"]:
            kept.update(found)
        elif any(part.sheet.is_in_database for part in found["products"]):
            kept.update({role: found[role] for role in ("products", "stocks", "categories", "brands")})
        if any(isinstance(each, tuple) and each[1] is plain_orders.FORMAT for each in known.values()):
            kept["returns"] = found["returns"]


_Recognised = tuple[Candidate, Format, dict[str, int]] | Unsuitable


def _recognised(candidates: list[Candidate]) -> _Recognised:
    try:
        return recognise(candidates)
    except Unsuitable as reason:
        return reason


def _is_an_aside(sheet: Sheet, top: Candidate, format: Format) -> bool:
    """Beside other tables, products with a "quantity" are a summary of sales or a cart, and not stock."""
    role = titled_role(sheet)
    if sheet.is_in_database:
        return role not in ("products", "stocks", "orders", "items")
    is_the_catalogue = role == "stocks" or sheet.title.lower() in ("product", "products")
    if format is not plain_products.FORMAT or not sheet.is_one_of_many or is_the_catalogue:
        return False
    stock = top.header.position(PRODUCTS["stock"])
    return stock is not None and stock == top.header.position("quantity, qty")


def _nothing_known(sorter: _Sorter) -> UnreadableFile:
    names = some_of((sheet.name for sheet, _ in sorter.passed_over), 8)
    found_none = f"Tango found no orders or products in: {names or 'these files'}."
    if not sorter.passed_over:
        return UnreadableFile(found_none)
    first = sorter.refusal(*sorter.passed_over[0])
    return UnreadableFile(f"{found_none} {first}", first.questions)
