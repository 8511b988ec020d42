"""What the words for the state of an order or a payment mean, on platforms and in ordinary tables.

A word that means a sale in one place and none in another, such as Magento's `closed`, is left out on purpose.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from tango_core.domain.records import OrderStatus
from tango_core.domain.text import fold


class Standing(NamedTuple):
    status: OrderStatus = "unknown"
    payment: str = ""
    is_known: bool = True
    # Whether it is said of one line alone, so that the order's rows without a status do not share it.
    is_of_the_line: bool = False


# Not an order yet, though it may become one under the same number.
QUOTE = Standing("not_paid")

# Each list has English and the platforms' words, then German, French, Spanish and Portuguese, Italian, Dutch,
# the Nordic languages and Polish. Case, accents and what stands between words do not matter.
_WORDS = {
    Standing("pending"): (
        "pending processing approved invoiced open new created confirmed unfulfilled unshipped on_hold "
        "in_progress in_process awaiting_shipment awaiting_fulfillment awaiting_fulfilment backordered "
        "backorder back_order packed partial picking picked packing ready_to_ship not_shipped "
        "partially_shipped partly_shipped partial_shipped partially_fulfilled placed ordered accepted "
        "preparing in_production ready ready_for_pickup ready_pickup ready_for_collection awaiting_pickup "
        "awaiting_dispatch pre_order pre_ordered scheduled hold holded not_started pending_fulfillment "
        "pending_availability invoice_unconfirmed reserved prepared label_created label_printed billed "
        "processing_in_progress preparation_in_progress return_requested refund_requested offen neu "
        "bestellt bestätigt ausstehend in_bearbeitung in_arbeit versandbereit wartend berechnet en_attente "
        "en_cours en_préparation en_cours_de_préparation préparation_en_cours confirmé confirmée nouveau "
        "nouvelle validé validée facturé facturée pendiente procesando en_proceso en_preparación "
        "preparación_en_curso en_espera confirmado confirmada nuevo facturado facturada pendente "
        "processando em_processamento em_andamento aprovado faturado in_attesa in_sospeso in_lavorazione "
        "in_elaborazione preparazione_in_corso confermato fatturato nieuw in_behandeling in_afwachting "
        "in_de_wacht bevestigd gefactureerd behandlas behandles bekräftad bekræftet bekreftet väntande "
        "afventer nowe oczekujące w_realizacji w_trakcie_realizacji potwierdzone"
    ),
    Standing("pending", "pending"): (
        "unpaid not_paid due overdue past_due payment_due outstanding pending_payment payment_pending "
        "awaiting_payment payment_review pending_paypal manual_verification_required cod cash_on_delivery "
        "awaiting_check_payment awaiting_bank_wire_payment awaiting_cash_on_delivery_validation "
        "awaiting_paypal_payment on_backorder_not_paid unbezahlt nicht_bezahlt zahlung_ausstehend "
        "überfällig impayé impayée non_payé en_attente_de_paiement pendiente_de_pago no_pagado "
        "aguardando_pagamento pagamento_pendente non_pagato in_attesa_di_pagamento onbetaald niet_betaald "
        "wachtend_op_betaling obetald ubetalt nieopłacone"
    ),
    Standing("pending", "authorized"): "authorized authorised",
    Standing("pending", "partially_paid"): "partially_paid partly_paid part_paid deposit_paid teilbezahlt",
    Standing("pending", "paid"): (
        "payment_accepted remote_payment_accepted payment_received on_backorder_paid zahlung_eingegangen "
        "paiement_accepté pago_aceptado pagamento_accettato"
    ),
    Standing("shipped"): (
        "shipped fulfilled dispatched despatched sent in_transit complete completed done finished "
        "out_for_delivery on_the_way updated_tracking versendet "
        "versandt verschickt abgeschlossen erledigt fertiggestellt expédié expédiée envoyé envoyée terminé "
        "terminée en_cours_de_livraison enviado enviada completado completada finalizado en_tránsito "
        "concluído concluída spedito spedita completato evaso verzonden afgerond voltooid skickad slutförd "
        "afsendt sendt gennemført fullført wysłane zrealizowane zakończone"
    ),
    Standing("delivered"): (
        "delivered collected picked_up shipped_delivered_to_buyer geliefert zugestellt ausgeliefert "
        "abgeholt livré livrée entregado entregada entregue consegnato consegnata geleverd afgeleverd "
        "bezorgd levererad leveret levert dostarczone odebrane"
    ),
    Standing("unknown", "paid"): (
        "sale sold posted disputed paid fully_paid paid_in_full captured succeeded success successful "
        "settled cleared bezahlt payé payée réglé réglée pagado pagada cobrado pago paga pagato pagata "
        "betaald betald betalt opłacone zapłacone"
    ),
    Standing("unknown", "partially_refunded"): (
        "partially_refunded partly_refunded partial_refund teilweise_erstattet partiellement_remboursé"
    ),
    Standing("unknown", "refunded"): (
        "refunded returned return refund fully_refunded reversed chargeback charged_back returned_to_sender "
        "shipped_returned_to_seller erstattet rückerstattet retoure retourniert zurückgegeben remboursé "
        "remboursée retourné retournée retour reembolsado reembolsada devuelto devuelta devolvido estornado "
        "rimborsato reso restituito terugbetaald geretourneerd återbetald returnerad refunderet refundert "
        "zwrócone zwrot"
    ),
    Standing("pending", "failed"): (
        "payment_failed payment_error payment_declined uncaptured not_captured requires_capture "
        "requires_payment_method fehlgeschlagen échoué échouée erreur_de_paiement fallido error_en_el_pago "
        "falhou fallito mislukt misslyckad nieudane"
    ),
    Standing("pending", "expired"): "expired abgelaufen expiré expirée caducado expirado scaduto verlopen",
    # Olist's word for an order whose goods could not be had, and whose payment was called off.
    Standing("unknown", "voided"): "unavailable unfulfillable payment_voided",
    Standing("cancelled", "failed"): "failed declined denied blocked",
    Standing("cancelled", "voided"): "void voided",
    Standing("cancelled"): (
        "cancelled canceled cancel rejected deleted trash fraud spam storniert storno abgebrochen abgelehnt "
        "annulé annulée refusé refusée cancelado cancelada anulado anulada rechazado recusado annullato "
        "annullata cancellato rifiutato geannuleerd afgewezen avbruten annullerad makulerad annulleret "
        "kansellert anulowane"
    ),
    QUOTE: (
        "quote quoted quotation estimate offer proposal pro_forma pro_forma_invoice draft checkout_draft "
        "auto_draft abandoned incomplete cart enquiry inquiry angebot offerte kostenvoranschlag entwurf "
        "anfrage proformarechnung devis brouillon facture_pro_forma presupuesto cotización oferta borrador "
        "factura_proforma orçamento cotação rascunho preventivo bozza concept offert tilbud utkast kladde "
        "wycena szkic"
    ),
    Standing("test"): "test test_order testbestellung",
}
# In a column of payments alone.
_PAYMENT_WORDS = {
    "paid": "yes true received approved accepted confirmed no_payment_required free ja oui si",
    "pending": "no false nein non",
}


def _key(word: str) -> str:
    return re.sub(r"[\W_]+", "", re.sub(r"^wc[-_ ]", "", fold(word)))


_STANDINGS = {_key(word): found for found, words in _WORDS.items() for word in words.split()}
_PAYMENTS = {word: payment for payment, words in _PAYMENT_WORDS.items() for word in words.split()}
_PAYMENT_AT = {"pending": "pending", "shipped": "paid", "delivered": "paid", "cancelled": "voided"}


@lru_cache(maxsize=256)
def standing(word: str) -> Standing:
    """A blank says nothing against a sale."""
    if not word.strip():
        return Standing()
    if found := _STANDINGS.get(_key(word)):
        return found
    # PayPal's cancelled reversal is money that came back to the seller.
    if re.match(r"cancell?ed (?!reversal)", re.sub(r"[\W_]+", " ", fold(word))):
        return Standing("cancelled")
    # Amazon adds the carrier's latest step.
    if re.match(r"shipped - (?!.*(return|reject|undeliver|lost|damage))", fold(word)):
        return Standing("shipped")
    return Standing(is_known=False)


@lru_cache(maxsize=256)
def payment_standing(word: str) -> Standing:
    """For a word that speaks of the payment alone, where `completed` means paid and not shipped."""
    if payment := _PAYMENTS.get(_key(word)):
        return Standing(payment=payment)
    found = standing(word)
    if found == QUOTE or found.status == "test":
        return found
    return Standing("unknown", found.payment or _PAYMENT_AT.get(found.status, ""), found.is_known)


def with_payment(order: Standing, paid: Standing) -> Standing:
    """For a source that has a word for each."""
    if paid.status != "unknown":
        return paid
    return order if order.payment == "refunded" else order._replace(payment=paid.payment or order.payment)
