"""What ties a Stripe payment to its order: Stripe's ids, and any order number that the payment names."""

import re
from collections.abc import Iterable

# Nothing else in a payment column is kept. That includes a client secret, which starts like its intent's id.
_STRIPE_ID = re.compile(r"(?<![\w.-])(?:ch|py|pi|in|cs)_(?:live_|test_)?[A-Za-z0-9]+(?![\w-])")
# The names under which shops and their plugins put it in a payment's metadata.
ORDER_KEYS = ("order_id", "order_number", "order_no", "order_name", "order")
_NUMBER = r"#?([\w/-]{0,30}\d[\w/-]{0,30})"
# As in "Shop - Order 1234", but not "Pre-order 2" or "Order 3 mugs".
_DESCRIBED = re.compile(
    r"(?<![\w-])(?:order|bestellung|bestelling|commande|pedido|ordine)(?: (?:no|nr|number|id))?[ .:#]+"
    rf"{_NUMBER}(?=$|[,.;)]| [-–(|]| (?:at|by|for|from|on) )",
    re.IGNORECASE,
)


def stripe_ids(*values: object) -> list[str]:
    texts = [value for value in values if isinstance(value, str) and "_" in value]
    return list(dict.fromkeys(_STRIPE_ID.findall(" ".join(texts)))) if texts else []


def orders_named(numbers: Iterable[str], description: str) -> list[str]:
    found = [re.fullmatch(_NUMBER, number) for number in numbers] + [_DESCRIBED.search(description)]
    return list(dict.fromkeys(f"order:{each[1]}" for each in found if each))
