"""Every address of the site and who may use it. Names in braces are things of one owner's."""

from enum import Enum


class Access(Enum):
    # What a visitor, the owner, and then another reader, a librarian or a superuser, each get.
    ANYBODY = ("let in", "let in", "let in")
    READERS = ("sign in", "let in", "let in")
    OWNER = ("sign in", "let in", "not found")
    OWNER_UNASKED = ("not found", "let in", "not found")
    NOBODY = ("not found", "not found", "not found")


# A line that starts with a method is for that method alone, and wins over one that does not.
TABLE = {
    Access.ANYBODY: """
        /
        /healthz
        /privacy/
        /books/
        /books/complete/
        /books/{book}/
        /covers/{book}/
        /authors/{author}/
        /series/{series}/
        /genres/{genre}/
        /shelves/{shared_key}/
        /read/look/
        /read/{free}/1/
        /download/{free}/
        /opds/
        /opds/new/
        /opds/popular/
        /opds/free/
        /opds/genres/
        /opds/genres/{genre}/
        /opds/search/
        /opds/search.xml
        /opds/download/{free}/book.epub
        /opds/covers/{book}.jpg
        /opds/thumbnails/{book}.jpg
        /api/v1/books/
    """,
    Access.READERS: """
        /welcome/
        /welcome/personality/
        /welcome/books/
        /cities/
        /cities/nearest/
        /settings/
        /settings/forget/
        /settings/personality/
        /settings/personality/forget/
        /settings/tokens/
        /settings/history/
        /settings/history/clear/
        /settings/history/switch/
        /settings/taste/
        /settings/taste/steer/
        /settings/data/
        /settings/data/download/
        /settings/data/delete/
        /books/{book}/rate/
        /books/{book}/unrate/
        /books/{book}/want/
        /books/{book}/status/
        /books/{book}/finished/
        /books/{book}/shelves/
        /books/{book}/shelves/new/
        /books/{book}/review/
        /reviews/{strangers_review}/helpful/
        /reviews/{strangers_review}/report/
        /my/books/
        /my/books/read/
        /my/shelves/new/
        /my/reading/
        /my/reviews/
        /for-you/
        /for-you/{suggested}/
        /for-you/{suggested}/why/
        /cart/
        /cart/add/{in_cart}/
        /cart/remove/{in_cart}/
        /checkout/
        /orders/
        /orders.csv
        /orders.json
        /loans/
        /loans/borrow/{lent}/
        /holds/place/{wanted}/
        /holds/cancel/{wanted}/
        /import/
        /import/waiting/
        /import/waiting/forget/
        /import/my-books.csv
        /opds/my-books/
        /opds/for-you/
    """,
    Access.OWNER: """
        /settings/tokens/{token}/revoke/
        /settings/history/books/{view}/forget/
        /settings/history/searches/{search}/forget/
        /settings/taste/{steer}/undo/
        /books/{book}/shelves/{shelf}/
        /books/{book}/review/delete/
        /my/shelves/{shelf}/
        /my/shelves/{shelf}/edit/
        /my/shelves/{shelf}/delete/
        /orders/{order}/
        /orders/{order}/pay/
        /orders/{order}/cancel/
        /orders/{order}/forget-reasons/
        /loans/{loan}/renew/
        /loans/{loan}/return/
        /import/{upload}/confirm/
        /import/{upload}/discard/
        /import/waiting/{waiting}/forget/
        /read/{bought}/
        /read/{bought}/1/
        /read/{bought}/images/0/
        /read/{bought}/finished/
        /download/{bought}/
        /opds/download/{bought}/book.epub
    """,
    Access.OWNER_UNASKED: """
        /read/{bought}/1/place/
        POST /read/{bought}/finished/
    """,
    Access.NOBODY: """
        /shelves/{private_key}/
        /stripe/webhook/
    """,
}
