"""Finds the product behind a line: by id, a unique SKU, a shared SKU plus options, then name."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tango_core.domain.spellings import plain
from tango_core.domain.text import caseless


class Match(NamedTuple):
    key: str | None
    # Several products fit, or only other variants of the SKU, so none was chosen.
    ambiguous: bool = False


def variant_name(title: str, options: Sequence[str]) -> str:
    """As Shopify writes it on an order line."""
    return f"{title} - {' / '.join(options)}" if options else title


def split_options(name: str) -> tuple[str, list[str]]:
    title, dash, options = name.rpartition(" - ")
    return (title, options.split(" / ")) if dash else (name, [])


class Matcher:
    def __init__(self) -> None:
        # Every product's options, as each of its listings states them.
        self._options: dict[str, list[list[str]]] = {}
        self._by_sku: defaultdict[str, set[str]] = defaultdict(set)
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._by_spelling: defaultdict[str, set[str]] = defaultdict(set)
        self._with_a_sku: set[str] = set()
        self.skus_name_styles = False

    def learn_what_skus_name(self) -> None:
        """Where most variants share their SKU, one that seems unique is just a style's last size."""
        sharing = [sum(bool(self._options[key]) for key in keys) for keys in self._by_sku.values()]
        self.skus_name_styles = 2 * sum(count for count in sharing if count > 1) > sum(sharing)

    def add(self, key: str, sku: str, name: str, options: Sequence[str] = ()) -> None:
        stated = self._options.setdefault(key, [])
        if options:
            stated.append([plain(option) for option in options])
        if sku:
            self._by_sku[plain(sku)].add(key)
            self._with_a_sku.add(key)
        if name:
            self._by_name[plain(name)].add(key)
            self._by_spelling[caseless(name)].add(key)

    def match(self, product_id: str, sku: str, name: str, by_name: bool = True) -> Match:
        """Without `by_name`, a name only chooses among those with that SKU, or with none."""
        if product_id in self._options:
            return Match(product_id)
        with_sku = self._by_sku.get(plain(sku), set())
        named = self._by_name.get(plain(name), set())
        if not by_name:
            named = {key for key in named if key in with_sku or key not in self._with_a_sku}
        if len(with_sku) > 1 or self._names_a_style(with_sku, name):
            # Options alone can fit a variant of another product that reuses the SKU, so the name leads.
            fitting = (with_sku & named) or self._with_options(with_sku, plain(name)) or named
        else:
            fitting = with_sku or named
        if len(fitting) > 1:
            fitting = fitting & self._by_spelling.get(caseless(name), set()) or fitting
        if len(fitting) == 1:
            return Match(next(iter(fitting)))
        return Match(None, ambiguous=bool(fitting or with_sku))

    def _names_a_style(self, keys: set[str], name: str) -> bool:
        has_options = bool(split_options(plain(name))[1]) and any(self._options[key] for key in keys)
        return self.skus_name_styles and has_options

    def _with_options(self, keys: set[str], name: str) -> set[str]:
        in_name = sorted(split_options(name)[1])
        return {
            key
            for key in keys
            for options in self._options[key]
            if name.endswith(variant_name("", options)) or sorted(options) == in_name
        }
