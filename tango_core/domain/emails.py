"""Email addresses in a shop's text."""

import re

# The look-behind starts a match only where a word starts, which keeps the search linear. The last label is
# letters, so "2@4.99" and "Cakes @ Home" are no addresses. Nor is a picture such as "logo@2x.png".
_ADDRESS = re.compile(
    r"(?<![\w.+'%-])[\w.+'%-]+[@＠](?!\dx\.(?:png|jpe?g|gif|webp)\b)(?:[\w-]+\.)+(?:xn--[a-z\d-]+|[^\W\d_]{2,})",
    re.IGNORECASE,
)


def has_address(text: str) -> bool:
    return ("@" in text or "＠" in text) and _ADDRESS.search(text) is not None
