from library.catalog.models import Edition
from library.ebooks.files import validate_book_file
from library.starter.removal import remove_starter_library
from tests.factories import text
from tests.shopping import checkout_form


def test_one_is_free_one_is_lent_and_one_is_sold(starter, reader, client):
    guide, lent, sold = Edition.objects.exclude(file="").order_by("pk")

    def first_page(edition):
        return text(client.get(f"/read/{edition.pk}/", follow=True))

    assert "You are in the reading room" in first_page(guide)
    assert "Odile" not in first_page(lent)
    assert "keeping bees" not in first_page(sold)
    client.post(f"/loans/borrow/{lent.pk}/")
    client.post("/checkout/", checkout_form(client, sold))
    assert "Odile" in first_page(lent)
    assert "keeping bees" in first_page(sold)
    validate_book_file(sold.file)


def test_those_unread_go_with_their_files(
    starter, reader, client, django_capture_on_commit_callbacks
):
    guide, *others = Edition.objects.exclude(file="").order_by("pk")
    client.get(f"/read/{guide.pk}/1/")
    with django_capture_on_commit_callbacks(execute=True):
        remove_starter_library()
    assert list(Edition.objects.all()) == [guide]
    kept = [edition.file.storage.exists(edition.file.name) for edition in (guide, *others)]
    assert kept == [True, False, False]
