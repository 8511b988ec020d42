"""Drafts a product page from the product's own facts. It arranges and shortens them, and claims nothing."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tango_core.domain.money import UNKNOWN_CURRENCY, money_text
from tango_core.domain.text import caseless, counted, fold, one_line

# Search engines cut titles and descriptions at about these lengths.
MAX_TITLE = 60
MAX_META = 160
MIN_META = 70
MAX_SHORT = 240
MAX_LONG = 1_200
MAX_PHRASE = 120
MAX_FEATURES = 6
MAX_TAGS = 12
MAX_TAG = 40

_BULLET = re.compile(r"[•●▪‣✓✔✅]\ufe0f?|^\s*[-*–·]\s")
# A capital or an opening mark must follow, so "approx. 5 cm" stays whole.
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+(?=[^\da-zà-ÿа-я(])|(?<=[。！？])")
_LAST_WORD = re.compile(r"[\s、，。；！？][^\s、，。；！？]*$")
_STOPS = (".", "!", "?", "…", "。", "！", "？")
# Apps and themes keep their settings in tags: "YGroup_x", "theme:#181109", "__hidden".
_MACHINE_TAG = re.compile(r"[_:=|#@<>{}\[\]\\]|^\W|^[\W\d]*$|\d{5}")
# Back-office labels, and offers that may have ended.
_HOUSEKEEPING_TAG = re.compile(
    r"\b(hidden|hide|exclude|draft|test|imported|featured|frontpage|promo|promotion|sale|clearance|"
    r"discount|best[ -]?sellers?)\b|^new( arrivals?| in)?$"
)
_PLACEHOLDERS = {"default", "default title", "uncategorized", "uncategorised", "n/a", "-"}


class ProductFacts(NamedTuple):
    name: str
    family: str = ""
    options: Sequence[str] = ()
    sku: str = ""
    category: str = ""
    vendor: str = ""
    tags: Sequence[str] = ()
    description: str = ""
    price: float | None = None
    currency: str = UNKNOWN_CURRENCY
    stock: int | None = None


class Draft(NamedTuple):
    headline: str
    short_description: str
    long_description: str
    bullet_points: list[str]
    seo_tags: list[str]
    seo_title: str
    meta_description: str
    notes: list[str]


def write_copy(facts: ProductFacts) -> Draft:
    tidy = _tidied(facts)
    sentences, features = _read(facts.description)
    maker = "" if fold(tidy.vendor) in fold(tidy.name) else tidy.vendor
    introduction = f"{tidy.name} by {maker}" if maker else tidy.name
    details = _details(tidy)
    # Without prose, the name leads and the listed features follow it.
    story = sentences or [introduction, *features]
    tagline = maker or ("" if fold(tidy.category) in fold(tidy.name) else tidy.category)
    meta = _meta_description(story, introduction, details)
    return Draft(
        headline=f"{tidy.name} — {tagline}" if tagline else tidy.name,
        short_description=_passage(story, MAX_SHORT),
        long_description=_passage(_distinct([*story, *features, introduction, *details]), MAX_LONG),
        bullet_points=[
            *(_shorten(feature, MAX_PHRASE) for feature in features[:MAX_FEATURES]),
            *details,
            *_offer(tidy),
        ],
        seo_tags=_distinct([*tidy.tags[:MAX_TAGS], tidy.category, tidy.family.lower()]),
        seo_title=_seo_title(tidy, maker),
        meta_description=meta,
        notes=_notes(facts, tidy, described=bool(sentences or features), meta=meta),
    )


def _tidied(facts: ProductFacts) -> ProductFacts:
    def phrase(text: str) -> str:
        return "" if caseless(text) in _PLACEHOLDERS else _shorten(_plain(text), MAX_PHRASE)

    name = phrase(facts.name) or phrase(facts.family) or phrase(facts.sku)
    return facts._replace(
        name=name,
        family=phrase(facts.family) or name,
        options=[option for option in map(phrase, facts.options[:MAX_FEATURES]) if option],
        # Of a path such as "Home & Garden > Decor > Vases", the last step says the most.
        category=phrase(facts.category.rpartition(" > ")[2]),
        vendor=phrase(facts.vendor),
        tags=_distinct(tag for tag in map(_plain, facts.tags) if _is_for_shoppers(tag)),
    )


def _is_for_shoppers(tag: str) -> bool:
    return len(tag) <= MAX_TAG and not (_MACHINE_TAG.search(tag) or _HOUSEKEEPING_TAG.search(fold(tag)))


def _read(description: str) -> tuple[list[str], list[str]]:
    """The description's sentences, and the items of its lists."""
    sentences: list[str] = []
    features: list[str] = []
    for line in _shorten(description.strip(), 4 * MAX_LONG).splitlines():
        prose, *items = map(_plain, _BULLET.split(line))
        sentences += _SENTENCE_END.split(prose)
        features += (item.rstrip(".") for item in items)
    return _distinct(sentences), _distinct(features)


def _details(facts: ProductFacts) -> list[str]:
    labelled = {"Option": " / ".join(facts.options), "Category": facts.category}
    return [f"{label}: {_shorten(value, MAX_PHRASE)}" for label, value in labelled.items() if value]


def _offer(facts: ProductFacts) -> list[str]:
    """Price and stock go stale, so they are bullets only and stay out of the prose."""
    bullets = []
    if facts.price is not None and facts.price > 0:
        bullets.append(f"Price: {money_text(facts.price, facts.currency)}")
    if facts.stock is not None:
        bullets.append("In stock" if facts.stock > 0 else "Out of stock")
    return bullets


def _seo_title(facts: ProductFacts, maker: str) -> str:
    fullest_first = [f"{facts.name} | {maker}" if maker else facts.name, facts.name, facts.family]
    fitting = (title for title in fullest_first if len(title) <= MAX_TITLE)
    return next(fitting, _shorten(facts.family, MAX_TITLE))


def _meta_description(story: list[str], introduction: str, details: list[str]) -> str:
    meta = _passage(story, MAX_META)
    if len(meta) >= MIN_META:
        return meta
    return _passage(_distinct([introduction, *story, *details]), MAX_META)


def _notes(given: ProductFacts, tidy: ProductFacts, described: bool, meta: str) -> list[str]:
    present = {
        "description": described,
        "category": tidy.category,
        "vendor": tidy.vendor,
        "tags for shoppers": tidy.tags,
        "price": tidy.price is not None and tidy.price > 0,
        "stock count": tidy.stock is not None,
    }
    notes = []
    if missing := [fact for fact, known in present.items() if not known]:
        notes.append(f"Not known for this product, so left out: {', '.join(missing)}.")
    if present["price"] and tidy.currency in ("", UNKNOWN_CURRENCY):
        notes.append("The shop's currency is not known, so the price has none.")
    if internal := sum(not _is_for_shoppers(tag) for tag in map(_plain, given.tags) if tag):
        notes.append(f"Left out {counted(internal, 'tag')} that looked internal or promotional.")
    if len(given.description) > MAX_LONG:
        notes.append("The description is long, so the draft uses only part of it.")
    if len(meta) < MIN_META:
        notes.append(f"The meta description is under {MIN_META} characters; a fuller description fixes that.")
    return notes


def _passage(parts: Iterable[str], length: int) -> str:
    """As many whole sentences as fit. One is cut only where stopping before it would say too little."""
    passage = ""
    for part in parts:
        sentence = part if part.rstrip("\"'”’»)").endswith((*_STOPS, ":")) else part.rstrip(",;") + "."
        gap = "" if passage.endswith(("。", "！", "？")) else " "
        longer = f"{passage}{gap}{sentence}".lstrip()
        if len(longer) > length:
            return passage if len(passage) >= MIN_META else _shorten(longer, length)
        passage = longer
    return passage


def _shorten(text: str, length: int) -> str:
    """Cut between words. Only a text with no break at all, as Chinese can be, is cut at a character."""
    if len(text) <= length:
        return text
    head = _LAST_WORD.sub("", text[:length])[: length - 1].rstrip(" ,;:/|&(-–—")
    return head if head.endswith(_STOPS) else head + "…"


def _plain(text: str) -> str:
    return " ".join(one_line(text).split())


def _distinct(texts: Iterable[str]) -> list[str]:
    """Each once, as first spelt, and none that is only punctuation."""
    first: dict[str, str] = {}
    for text in texts:
        if any(map(str.isalnum, text)):
            first.setdefault(caseless(text).rstrip("."), text)
    return list(first.values())
