"""How an order was paid, as one label."""

import re
from collections.abc import Sequence
from functools import lru_cache

# All from the first sign of a card's or an account's number: "Visa ending in 4242", "Visa (**** 4242)".
_DETAIL = re.compile(r"\W*(\b(ending|ends|x{2,})\b|\bx+\d|[*•]{2,}|\d{4}|\S+@).*", re.IGNORECASE)


@lru_cache(maxsize=1024)
def method_label(*methods: str) -> str:
    """The same for two methods in either order."""
    names = (_DETAIL.sub("", name).strip() for method in methods for name in method.split(" + "))
    return " + ".join(name for _, name in sorted({name.casefold(): name for name in names if name}.items()))


def paid_by(payments: Sequence[tuple[str, str]]) -> str:
    """From each payment's status and method. An attempt that failed counts only if nothing else does."""
    # A dispute has its reason in the method's place.
    tried = [(status, method) for status, method in payments if method and status != "disputed"]
    good = [method for status, method in tried if status not in ("failed", "voided")]
    return method_label(*good or (method for _, method in tried))
