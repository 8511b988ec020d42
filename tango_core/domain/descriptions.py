"""Each product's size and colour, and where the items that it sold as differ from it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tango_core.domain.assembled import Assembled, tags_in
from tango_core.domain.sizes import spelt
from tango_core.domain.text import fold
from tango_core.domain.variants import Look, Variant, looks_of, variant_in


def describe(known: Sequence[tuple[Assembled, dict[str, Any]]]) -> dict[str, dict[int, Any]]:
    """Adds "size", "color" and "style" to the facts. Returns what overrules them, by dimension and item."""
    goods = [(product, facts) for product, facts in known if facts["kind"] == "goods"]
    variants = {each.item.name: variant_in(each.item.name) for product, _ in goods for each in product.sold}
    own = {product.key: _variant(facts) for product, facts in goods}
    looks = looks_of([*own.values(), *variants.values()])
    of_items: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    for product, facts in goods:
        for at, field in enumerate(Look._fields):
            spell = spelt if field == "size" else str
            listed = spell(facts.get(field, looks[own[product.key]][at]))
            sold = {}
            for each in product.sold:
                stated, name = getattr(each.item, field), each.item.name
                if stated is None:
                    # The catalogue knows better than a name, but SKUs that it lacks may hold several sizes.
                    is_settled = name == facts["name"] or (listed and product.listed)
                    stated = listed if is_settled else looks[variants[name]][at]
                sold[each.id] = spell(stated)
            values = {fold(value): value for value in sold.values() if value}
            if values and not product.listed:
                listed = values.popitem()[1] if len(values) == 1 else ""
            facts[field] = listed
            of_items[field] |= {item: value for item, value in sold.items() if value and value != listed}
    _name_styles([(product, facts) for product, facts in goods if facts["size"]])
    for product, _ in known:
        for name, field, read in (("supplier", "supplier", str), ("tag", "tags", tags_in)):
            if len({getattr(each.item, field) for each in product.sold} - {""}) > 1:
                of_items[name] |= {each.id: read(getattr(each.item, field)) for each in product.sold}
    return of_items


def _name_styles(sized: Sequence[tuple[Assembled, dict[str, Any]]]) -> None:
    """A style is one title in one colour, in two or more sizes. Those no longer listed are left out."""
    styles: defaultdict[str, list[tuple[bool, str, dict[str, Any]]]] = defaultdict(list)
    for product, facts in sized:
        # A plain table has the size in the title.
        family = facts["family"] if facts.get("options") else variant_in(facts["name"]).title
        color = facts["color"]
        name = family if f" {fold(color)} " in f" {fold(family)} " or not color else f"{family} - {color}"
        styles[fold(name)].append((product.listed and not product.dropped_at, name, facts))
    for members in styles.values():
        current = [each for each in members if each[0]] or members
        if len({facts["size"] for _, _, facts in current}) > 1:
            for _, _, facts in current:
                facts["style"] = current[0][1]


def _variant(facts: dict[str, Any]) -> Variant:
    if not facts.get("options"):
        return variant_in(facts["name"])
    return Variant(facts.get("title", ""), tuple(facts["options"]), tuple(facts.get("option_names", ())))
