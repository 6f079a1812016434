"""Stripe's signed reports, which may come twice, late and in any order."""

from typing import Any

import stripe
from django.conf import settings
from django.db import transaction

from library.shop import ledger
from library.shop.models import Order, Payment
from library.shop.stripe_checkout import from_stripe, refunded_so_far


class BadEventError(Exception):
    pass


def receive(body: bytes, signature: str) -> None:
    """Events about anything else that the Stripe account sells are ignored."""
    try:
        event = stripe.Webhook.construct_event(body, signature, settings.STRIPE_WEBHOOK_SECRET)
    # The SDK raises TypeError for a signature that is not ASCII.
    except (TypeError, ValueError, stripe.SignatureVerificationError) as error:
        raise BadEventError from error
    subject = event.data.object
    match event.type:
        case "checkout.session.completed" | "checkout.session.async_payment_succeeded":
            _session_completed(subject)
        case "checkout.session.expired" | "checkout.session.async_payment_failed":
            if order := _order_of(subject):
                ledger.record_cancellation(order)
        case "charge.refunded":
            if payment := _payment_of(subject):
                ledger.record_refunds(payment, _refunded(payment))
        case "refund.failed":
            if payment := _payment_of(subject):
                ledger.record_failed_refunds(payment, _refunded(payment))


def _session_completed(session: Any) -> None:
    order = _order_of(session)
    # A bank transfer completes its session days before the money comes.
    if not order or session.payment_status != "paid":
        return
    currency = session.currency.upper()
    # The report of a refund may have overtaken this one, and found no payment to apply to.
    refunded = refunded_so_far(session.payment_intent, currency)
    with transaction.atomic():
        amount = from_stripe(session.amount_total, currency)
        payment = ledger.record_payment(order, amount, currency, session.payment_intent)
        ledger.record_refunds(payment, refunded)


def _order_of(session: Any) -> Order | None:
    return Order.objects.filter(method=Order.Method.STRIPE, reference=session.id).first()


def _payment_of(subject: Any) -> Payment | None:
    payments = Payment.objects.filter(method=Order.Method.STRIPE, kind=Payment.Kind.PAYMENT)
    return payments.filter(reference=subject.payment_intent).first()


def _refunded(payment: Payment) -> int:
    return refunded_so_far(payment.reference, payment.currency)
