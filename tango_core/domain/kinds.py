"""Tells goods from postage, fees and tips by general signs. The merchant can overrule it."""

import re

from tango_core.domain.records import ProductKind
from tango_core.domain.text import caseless, fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_POSTAGE = _words(
    "shipping postage delivery carriage freight courier versand versandkosten porto livraison "
    "expedition envio despacho frete spedizione verzendkosten verzending kargo"
)
_TIPS = _words("tip tips gratuity trinkgeld pourboire propina gorjeta mancia fooi")
_FEES = _words("fee fees surcharge commission gebuhr gebuhren ucreti bedeli")
_BOOKKEEPING = _words(
    "manual discount coupon samples adjustment rounding handling customs duties duty tax vat charge charges"
)
# A name counts only if it holds nothing else: "Next Day Carriage" is postage, "Carriage Clock" is not.
_QUALIFIERS = _words(
    "additional and cost costs custom day de domestic economy express extra flat for free frais ground "
    "import international local next order overnight packing priority rate return sales same service staff "
    "standard standart tracked upgrade"
)
_FEE_PHRASE = re.compile(
    r"\b(package|parcel|shipping|shipment|order|delivery) (prote[ct]+ion|insurance)\b|\bbad debt\b"
    r"|\b(packing|handling|service|bank|payment|card|admin|late) charges?$|\bcash on delivery\b"
    r"|^frais (de|d|bancaires)\b"
    # Money taken for nothing in particular, as Square and Stripe list it.
    r"|^(custom amount|stripe payment)$"
)
# Cover for a purchase, where nothing is shipped.
_COVER = re.compile(r"\b(protection|insurance|warranty)( plan| cover)?$|\b(free|unlimited|easy) returns?\b")
# What is hired out or made to order is what the shop sells, even if it is named a fee or a commission.
_TRADE = _words("rental rent hire portrait painting illustration drawing sketch art artwork")
_THROWN_IN = re.compile(r"(?<=\w) (with|incl|inc|including|includes|plus|free) .*")


def infer_kind(name: str, ships: bool = True) -> ProductKind:
    # Without its accent, a French fairy would be a fee.
    whole = _spelling(caseless(name).replace("fée", "fairy"))
    # After a dash come the options: "Express Shipping - Europe".
    title = _spelling(name.partition(" - ")[0]) if " - " in name else whole
    if _is_only(title, _TIPS):
        return "tip"
    if _is_only(whole, _POSTAGE, _FEES | _BOOKKEEPING) or (not ships and _is_only(title, _POSTAGE)):
        return "postage"
    # "Mug with free postage" is a mug.
    sold = _THROWN_IN.sub("", whole)
    if sold.endswith("postage"):
        return "postage"
    words = sold.split()
    is_fee = (
        _is_only(whole, _FEES | _BOOKKEEPING)
        or _FEE_PHRASE.search(sold)
        or (_TRADE.isdisjoint(words) and _FEES.intersection(words[-1:]))
        or (_TRADE.isdisjoint(words) and not ships and _COVER.search(_THROWN_IN.sub("", title)))
    )
    return "fee" if is_fee else "goods"


def _spelling(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", fold(name)))


def _is_only(spelling: str, signs: frozenset[str], beside: frozenset[str] = frozenset()) -> bool:
    words = set(spelling.split())
    return not signs.isdisjoint(words) and words <= signs | beside | _QUALIFIERS
