"""The one interface behind which money moves."""

from typing import Protocol

from library.shop.models import Order, Payment
from library.shop.stripe_checkout import StripeCheckout


class Provider(Protocol):
    """Each method raises Refusal if it cannot do its part. None of them grants a book."""

    def start(self, order: Order, return_url: str) -> str:
        """The address at which the reader pays."""

    def stop(self, order: Order) -> None:
        """Sees to it that the order can no longer be paid."""

    def refund(self, payment: Payment) -> None:
        """Sends back whatever is left of the payment."""


class InPerson:
    """A librarian takes and returns the money, or in a test checkout there is none."""

    def start(self, order: Order, return_url: str) -> str:
        return return_url

    def stop(self, order: Order) -> None:
        pass

    def refund(self, payment: Payment) -> None:
        pass


def provider_of(order: Order) -> Provider:
    return StripeCheckout() if order.method == Order.Method.STRIPE else InPerson()
