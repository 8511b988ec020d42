"""Finds a variant's size and colour: by its options' names, or else by what a style's options look like.

A bare number is a size only where it looks like one beside the style's other variants, so `Poster - 2024` has
none, and of `32 / 34` only the waist counts.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tango_core.domain.sizes import are_numbered_sizes, is_measure, is_size
from tango_core.domain.text import fold

_GERMAN = "gr(?:ö|oe?)(?:ss|ß)e"
_SIZE = f"sizes?|waist|{_GERMAN}|taille|pointure|grandeur|talla|taglia|tama[nñ]h?o|maat|storlek|rozmiar|beden"
_COLOR = "colou?r(?:s|way)?|farbe|couleur|coloris|colore|cor|kleur|f[aä]rg|kolor|renk"
_NAMES = {
    "size": re.compile(rf"(?<!pack )(?<!case )(?<![^\W_])({_SIZE})\b|{_GERMAN}\b", re.IGNORECASE),
    "color": re.compile(rf"(?<![^\W_])({_COLOR})\b", re.IGNORECASE),
}
# In a line's name: "Size: L", "Color: Red", "Ring size 7".
_LABELLED = re.compile(
    rf"(?<!pack )(?<!case )\b(?:({_SIZE}|{_COLOR}) ?[:=] ?(.+?)(?=,\D|[;|()]| [/-] | \w+:|$)"
    rf"|({_SIZE}) (\d\d?(?:[.,]5)?|x*[sml])(?=$|[,)]| [/-] ))",
    re.IGNORECASE,
)
_ENDINGS = [
    re.compile(each) for each in (r"(.+) [-\u2013\u2014] (.+)", r"(.+) [(\[](.+)[)\]]", r"(.+?) / (.+)")
]
_COLORS = frozenset(
    """black white grey gray red blue green yellow orange pink purple brown beige navy cream ivory gold silver
    tan khaki olive teal turquoise burgundy maroon charcoal coral mint lilac lavender violet indigo taupe aqua
    mustard rust sand slate sage camel bronze anthracite fuchsia magenta multi multicolor multicolour ecru
    noir blanc gris rouge bleu vert jaune rose brun marron marine bordeaux argent schwarz weiss grau rot blau
    grun gelb braun negro blanco rojo azul verde amarillo nero bianco rosso blu grigio zwart wit rood blauw
    groen preto branco siyah beyaz kirmizi mavi""".split()  # noqa: SIM905
)
# Other things that stand beside a size.
_NO_COLOR = re.compile(
    r"\b(regular|standar[dt]|default|slim|relaxed|skinny|straight|oversized|fit|short|long|tall|petite|wide"
    r"|narrow|sleeves?|(wo)?m[ae]n|ladies|unisex|kids|youth|adult|cotton|linen|wool|silk|leather|matte|glossy"
    r"|canvas|(un)?framed?|yes|no|none|with|without|add|remove|pack|set|single|pair|left|right|ground|beans?"
    r"|plated|plating|diamonds?)\b"
)


class Variant(NamedTuple):
    title: str
    options: tuple[str, ...]
    # Of the options, where the source gives them.
    names: tuple[str, ...] = ()


class Look(NamedTuple):
    size: str = ""
    color: str = ""


@lru_cache(maxsize=1024)
def _meaning(name: str) -> str:
    """Blank for no name, and for the one that Shopify gives an option by default."""
    found = (meaning for meaning, names in _NAMES.items() if names.search(name))
    return next(found, "" if name.lower() in ("", "title") else "other")


def look_by_names(options: Iterable[tuple[str, str]]) -> Look:
    """From each option's name and value."""
    values = {_meaning(name): value for name, value in reversed(list(options))}
    return Look(values.get("size", ""), values.get("color", ""))


def variant_in(name: str) -> Variant:
    """A name with its options, as platforms and people write them."""
    if labelled := _LABELLED.findall(name):
        names, values = zip(*((each[0] or each[2], each[1] or each[3]) for each in labelled), strict=True)
        return Variant(name, values, names)
    found = next(filter(None, (ending.fullmatch(name) for ending in _ENDINGS)), None)
    title, options = (found[1], re.split(r" / |, |(?<=\w{3})/|/(?=\w{3})", found[2])) if found else (name, [])
    # One more may end the title: "Tee - Black - M", "Tee M / Black", "Tee XL".
    rest, _, last = title.rpartition(" - " if " - " in name else " ")
    if rest and not options and last.isupper() and is_size(last):
        return Variant(rest, (last,), ("last word",))
    is_the_color = _is_color(last) and not any(map(_is_color, options))
    if rest and options and (is_size(last) or last.isdecimal() or is_the_color):
        return Variant(rest, (last, *options))
    return Variant(title, tuple(options))


def looks_of(variants: Iterable[Variant]) -> dict[Variant, Look]:
    styles: defaultdict[object, list[Variant]] = defaultdict(list)
    for variant in dict.fromkeys(variants):
        # A style's options may have changed places over the years.
        shape = len(variant.options) > 1 and tuple(map(_is_words, variant.options))
        styles[fold(variant.title), len(variant.options), variant.names, shape].append(variant)
    looks: dict[Variant, Look] = {}
    # The second round knows the sizes and colours that the first found in other styles.
    for _ in range(2):
        sizes, colors = ({fold(look[at]) for look in looks.values()} for at in (0, 1))
        for style in styles.values():
            if style[0].options and not all(looks.get(style[0], Look())):
                looks |= _looks_in(style, sizes, colors)
    return defaultdict(Look, looks)


def _looks_in(style: Sequence[Variant], sizes: set[str], colors: set[str]) -> dict[Variant, Look]:
    columns = [set(values) for values in zip(*(each.options for each in style), strict=True)]
    meanings = [*map(_meaning, style[0].names), *[""] * len(columns)][: len(columns)]
    free = [at for at, meaning in enumerate(meanings) if meaning not in _NAMES]
    # A waist has more values than the inseam beside it.
    unnamed = sorted((at for at in free if not meanings[at]), key=lambda at: -len(columns[at]))

    def mostly(test: Callable[[str], bool], among: list[int]) -> list[int]:
        return [at for at in among if 2 * sum(map(test, columns[at])) > len(columns[at])]

    color = [at for at, meaning in enumerate(meanings) if meaning == "color"] + mostly(_is_color, free)
    color += mostly(lambda value: fold(value) in colors, free)
    size = [at for at, meaning in enumerate(meanings) if meaning == "size"]
    # Under another name, or as a title's last word, one letter proves nothing.
    size += [at for at in mostly(is_size, free) if at in unnamed or len(columns[at]) > 1]
    size += [at for at in unnamed if are_numbered_sizes(columns[at], bool(color))]
    size += mostly(lambda value: fold(value) in sizes and value.isdecimal(), unnamed)
    # Beside a size, words are a colour with a fancy name. Beside "250 g" they are a flavour.
    color += mostly(_may_be_color, unnamed) if size else []
    size += mostly(is_measure, unnamed)

    def look(options: Sequence[str]) -> Look:
        is_sized = size and (meanings[size[0]] == "size" or not _is_words(options[size[0]]))
        return Look(options[size[0]] if is_sized else "", options[color[0]] if color else "")

    return {each: look(each.options) for each in style}


@lru_cache(maxsize=4096)
def _is_words(value: str) -> bool:
    return not (is_size(value) or any(map(str.isdigit, value)))


@lru_cache(maxsize=4096)
def _is_color(value: str) -> bool:
    return _may_be_color(value) and re.split("[ /]", fold(value))[-1] in _COLORS


@lru_cache(maxsize=4096)
def _may_be_color(value: str) -> bool:
    return (
        _is_words(value)
        and value[:1].isalpha()
        and value.count(" ") < 3
        and not _NO_COLOR.search(fold(value))
    )
