"""The ids that replies show. They come from the data alone, so import order cannot change them."""

from hashlib import blake2s

from tango_core.domain.emails import has_address
from tango_core.domain.product_match import variant_name
from tango_core.domain.records import Buyer, Product
from tango_core.domain.text import caseless

# They start the key of a customer who has no id.
BY_EMAIL, BY_NAME = "email:", "name:"


def product_key(product: Product) -> str:
    if product.id:
        return product.id
    if product.handle:
        return "/".join([caseless(product.handle), *map(caseless, product.options or ["default"])])
    name = variant_name(product.title or "", product.options if product.size or product.color else ())
    return key_from_sku(product.sku or "", name, product.shares_sku)


def key_from_sku(sku: str, name: str, shared: bool = False) -> str:
    if not sku:
        return f"name:{caseless(name)}"
    return f"{sku.upper()}/{caseless(name)}" if shared else sku.upper()


def customer_key(buyer: Buyer) -> str:
    """Blank for a guest. An email is hashed, because this key reaches the model."""
    if buyer.id:
        return email_key(buyer.id) if has_address(buyer.id) else buyer.id
    if buyer.email:
        return email_key(buyer.email)
    if buyer.name and buyer.known_by_name:
        return email_key(buyer.name) if has_address(buyer.name) else BY_NAME + caseless(buyer.name)
    return ""


def stated_id(key: str) -> str:
    """The source's own id in a customer's key, if it gave one."""
    return "" if key.startswith((BY_EMAIL, BY_NAME)) else key


def email_key(email: str) -> str:
    return BY_EMAIL + digest(email.casefold())


def customer_label(name: str, key: str | None) -> str:
    """Buyers sometimes type their email as their name, and it must not reach the model that way."""
    if name and not has_address(name):
        return name
    return f"Customer {key.removeprefix(BY_EMAIL)}" if key else "Guest"


def digest(text: str) -> str:
    return blake2s(text.encode(), digest_size=8).hexdigest()
