"""Tells goods from postage, fees, tips and gift cards by general signs. The merchant can overrule it."""

import re
from functools import lru_cache

from tango_core.domain.records import Item, ProductKind
from tango_core.domain.text import caseless, fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_POSTAGE = _words(
    "shipping postage delivery carriage freight courier versand versandkosten porto livraison "
    "expedition envio despacho frete spedizione verzendkosten verzending kargo"
)
_TIPS = _words("tip tips gratuity trinkgeld pourboire propina gorjeta mancia fooi")
_FEES = _words("fee fees surcharge commission ucreti bedeli")
_BOOKKEEPING = _words(
    "manual discount coupon samples adjustment rounding handling customs duties duty tax vat charge charges "
    "donation interest chargeback"
)
# A name counts only if it holds nothing else: "Next Day Carriage" is postage, "Carriage Clock" is not.
_QUALIFIERS = _words(
    "additional and cost costs custom day de domestic economy express extra flat for free frais ground "
    "import international local next order overnight packing priority rate return sales same service staff "
    "standard standart tracked upgrade"
)
_FEE_PHRASE = re.compile(
    r"\b(package|parcel|shipping|shipment|order|delivery) (prote[ct]+ion|insurance)\b|\breturns? cover(age)?$"
    r"|\b(bad debts?|debts? written off|bad debts? (provision|expense|adjustment|write ?off))$|^write ?off$"
    r"|gebuhr(en)?$|^carbon offset$|^worry free (delivery|purchase|shipping)$"
    r"|\b(packing|handling|service|bank|payment|card|admin|late) charges?$|\bcash on delivery\b"
    r"|^frais (de|d|bancaires)\b"
)
# Money taken for nothing in particular, as Square and Stripe list it. What it bought had a cost.
UNNAMED_SALES = ("custom amount", "stripe payment")
# Cover for a purchase, where nothing is shipped.
_COVER = re.compile(r"\b(protection|insurance|warranty)( plan| cover)?$|\b(free|unlimited|easy) returns?\b")
# What is hired out or made to order is what the shop sells, even if it is named a fee or a commission.
_TRADE = _words("rental rent hire portrait painting illustration drawing sketch art artwork")
_GIFT_CARD = re.compile(
    r"\b(e ?)?(gift ?(card|voucher|certificate|cert|token)s?|store credit"
    r"|(geschenk|wert|einkaufs|online)? ?gutschein(karte|e)?|geschenk ?(karte|bon)"
    r"|(carte|cheque|bon)s? cadeaux?|bon d achat|(tarjeta|vale|cheque|bono|certificado)s? (de )?regalo"
    r"|(buono|carta) regalo|(cartao|vale|cheque) (de )?(presente|oferta|prenda)|(cadeau|kado) ?(bon|kaart)"
    r"|presentkort|gavekort|lahjakortti|(karta|bon) (podarunkow|upominkow)[ay]|darkovy poukaz|ajandekutalvany"
    r"|hediye (karti|ceki)|подарочн\w+ (карта|сертификат))\b|^(e ?)?voucher$"
    r"|ギフトカード|ギフト券|商品券|礼品卡|禮品卡|기프트 ?카드|상품권"
)
# Beside the words for a gift card, these mean paper or packaging.
_STATIONERY = _words(
    "bag bags beutel blank blanko box boxes boite caja case cases display envelope envelopes enveloppe etui "
    "greeting holder holders hulle insert message mini note pack packs paper pochette porta porte pouch set "
    "sets sleeve sleeves sobre stand sticker stickers tag tags template tin umschlag verpackung wallet wrap "
    "wrapping"
)
_BESIDE = re.compile(r"(?<=\w) (with|incl|inc|including|includes|plus|free|in|mit|avec|con|com|met) .*")
_THROWN_IN = re.compile(r"(?<=\w) (with|incl|inc|including|includes|plus|free) .*")


@lru_cache(maxsize=4096)
def infer_kind(name: str, ships: bool = True) -> ProductKind:
    # Without its accent, a French fairy would be a fee.
    whole = _spelling(caseless(name).replace("fée", "fairy"))
    # After a dash come the options: "Express Shipping - Europe".
    title = _spelling(name.partition(" - ")[0]) if " - " in name else whole
    if _is_gift_card(name, whole):
        return "gift_card"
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
        or sold in UNNAMED_SALES
        or (_TRADE.isdisjoint(words) and _FEES.intersection(words[-1:]))
        or (_TRADE.isdisjoint(words) and not ships and _COVER.search(_THROWN_IN.sub("", title)))
    )
    return "fee" if is_fee else "goods"


def fee_named(name: str) -> Item:
    """For a line that its platform lists as a fee, whatever it is called."""
    return Item(name=name, ships=False, kind="fee" if infer_kind(name, False) == "goods" else "")


def _is_gift_card(name: str, spelling: str) -> bool:
    if not _GIFT_CARD.search(spelling):
        return False
    # "Hamper with gift card" is a hamper, and "Gift card with envelope" is a gift card.
    sold = _BESIDE.sub("", _spelling(re.split(" [+&] ", name)[0]))
    title = _spelling(name.partition(" - ")[0])
    return bool(_GIFT_CARD.search(sold)) and _STATIONERY.isdisjoint({*sold.split()} & {*title.split()})


def _spelling(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", fold(name)))


def _is_only(spelling: str, signs: frozenset[str], beside: frozenset[str] = frozenset()) -> bool:
    words = set(spelling.split())
    return not signs.isdisjoint(words) and words <= signs | beside | _QUALIFIERS
