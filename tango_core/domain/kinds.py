"""Tells goods from postage, fees and tips by general signs. The merchant can overrule it."""

import re

from tango_core.domain.records import ProductKind
from tango_core.domain.text import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_POSTAGE = _words(
    "shipping postage delivery carriage freight courier versand versandkosten porto livraison "
    "expedition envio despacho frete spedizione verzendkosten verzending kargo"
)
_TIPS = _words("tip tips gratuity trinkgeld pourboire propina gorjeta mancia fooi")
_FEES = _words("fee fees surcharge commission charges gebuhr frais ucreti bedeli")
_BOOKKEEPING = _words("manual discount samples adjustment rounding handling duties duty tax vat")
# A name counts only if it holds nothing else: "Next Day Carriage" is postage, "Carriage Clock" is not.
_QUALIFIERS = _words(
    "a additional and charge cost costs custom day de domestic economy express extra flat for free ground "
    "international local next of order overnight packing priority rate return same service staff standard "
    "standart the tracked upgrade"
)
_FEE_PHRASE = re.compile(
    r"\b(package|parcel|shipping|shipment|order|delivery) (prote\w+|insurance)\b|\bbad debt\b"
    r"|\b(packing|handling|service|bank|payment|card|admin) charge$|\bcash on delivery\b|\bkapida odeme\b"
)
_COVER = _words("protection insurance warranty return returns")


def infer_kind(name: str, ships: bool = True) -> ProductKind:
    words = re.findall(r"[^\W\d_]+", fold(name))
    telling = set(words) - _QUALIFIERS
    if not telling:
        return "goods"
    if telling <= _TIPS:
        return "tip"
    if words[-1] == "postage" or (telling & _POSTAGE and telling <= _POSTAGE | _FEES | _BOOKKEEPING):
        return "postage"
    is_fee = (
        words[-1] in _FEES
        or telling <= _FEES | _BOOKKEEPING
        or _FEE_PHRASE.search(" ".join(words))
        or (not ships and _COVER.intersection(words))
    )
    return "fee" if is_fee else "goods"
