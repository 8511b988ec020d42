import pytest

from tango_core.domain.kinds import infer_kind

NAMES = {
    "postage": [
        *("POSTAGE", "Website postage", "Next Day Carriage", "Shipping & Handling", "Delivery charge"),
        *("Versandkosten", "Frais de livraison", "Expédition standard", "Shipping - $5.00"),
    ],
    "tip": ["Tip", "Staff gratuity", "Tip - 10%", "Trinkgeld"],
    "fee": [
        *("Marketplace fee", "Bank Charges", "PACKING CHARGE", "Agent commission", "Manual", "Discount"),
        *("Package Protection - $4.48", "Cash on delivery", "Frais de dossier", "Sales tax"),
    ],
    "gift_card": [
        *("Gift card", "HOLIDAY GIFT CARD - $30.00 USD", "eGift Card", "E-Giftcard", "Gift certificate"),
        *("Dotcomgiftshop Gift Voucher £10.00", "Acme - Gift card", "Gift card with envelope", "Voucher £20"),
        *("Geschenkgutschein", "Gutschein 50 €", "Carte-cadeau", "Chèque cadeau", "Tarjeta de regalo"),
        *("Buono regalo", "Cartão-presente", "Cadeaubon", "Presentkort", "Hediye kartı", "ギフトカード"),
        *("Gift card - Paper", "Подарочный сертификат", "Karta podarunkowa"),
    ],
    "goods": [
        *("Greeting card", "Birthday card", "Gift box", "Gift wrap", "Card holder", "Gift card holder"),
        *("Gift cards, pack of 10", "Hamper with gift card", "Mug + gift card", "Porte carte cadeau"),
        *("Gutscheinbox", "Gift cardigan", "Gift card envelope - Red", "Voucher book"),
        *("CARRIAGE CLOCK", "Shipping boxes", "Felt tip pen", "Nail tips", "Postage stamp album", "Coffee"),
        *("Jetski Rental - 1 hour", "Bike rental fee", "Pet portrait commission", "Mug with free postage"),
        *("Fromage frais", "Costume de fée", "Manual grinder", "Cream charges", "Expedition - Blue"),
        *("Sun protection", "Order protein", "Express", "", "12345", "茶碗"),
    ],
}


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for kind in NAMES for name in NAMES[kind]])
def test_by_name(name, kind):
    assert infer_kind(name) == kind


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Extended warranty - 2 years", "fee"),
        ("Unlimited returns for a year", "fee"),
        ("Express Shipping - Europe", "postage"),
        ("The Return of the Native (e-book)", "goods"),
        ("Boat tour including insurance", "goods"),
        ("Kayak rental", "goods"),
    ],
)
def test_where_nothing_is_shipped(name, kind):
    assert infer_kind(name, ships=False) == kind
