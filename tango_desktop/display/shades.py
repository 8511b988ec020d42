"""How dark the cells of a heat map are."""

from collections.abc import Callable, Iterable

_FILLS = "░▒▓█"
# One cohort of three customers would otherwise set the scale, and leave all the others pale.
_STRONGEST_FROM = 0.95


def scale_of(values: Iterable[float]) -> Callable[[float], float]:
    """Gives a value above zero its strength among those, up to 1."""
    ranked = sorted(value for value in values if value > 0)
    strongest = ranked[int(_STRONGEST_FROM * len(ranked))] if ranked else 1
    return lambda value: min(value / strongest, 1)


def fill(strength: float) -> str:
    """One character, which needs no colour."""
    return _FILLS[min(int(strength * len(_FILLS)), len(_FILLS) - 1)]
