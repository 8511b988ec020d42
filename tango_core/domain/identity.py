"""The ids that replies show. They come from the data alone, so import order cannot change them."""

from hashlib import blake2s

from tango_core.domain.records import Buyer, Product
from tango_core.domain.text import caseless


def product_key(product: Product) -> str:
    if product.id:
        return product.id
    if product.handle:
        return "/".join([caseless(product.handle), *map(caseless, product.options or ["default"])])
    return key_from_sku(product.sku or "", product.title or "", product.shares_sku)


def key_from_sku(sku: str, name: str, shared: bool = False) -> str:
    if not sku:
        return f"name:{caseless(name)}"
    return f"{sku.upper()}/{caseless(name)}" if shared else sku.upper()


def customer_key(buyer: Buyer) -> str:
    """Blank for a guest. An email is hashed, because this key reaches the model."""
    if buyer.id:
        return email_key(buyer.id) if "@" in buyer.id else buyer.id
    if buyer.email:
        return email_key(buyer.email)
    if buyer.name and buyer.known_by_name:
        return email_key(buyer.name) if "@" in buyer.name else f"name:{caseless(buyer.name)}"
    return ""


def email_key(email: str) -> str:
    return "email:" + digest(email.casefold())


def customer_label(name: str, key: str | None) -> str:
    """Buyers sometimes type their email as their name, and it must not reach the model that way."""
    if name and "@" not in name:
        return name
    return f"Customer {key.removeprefix('email:')}" if key else "Guest"


def digest(text: str) -> str:
    return blake2s(text.encode(), digest_size=8).hexdigest()
