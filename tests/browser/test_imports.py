import pytest
from playwright.sync_api import expect

from tests.factories import make_book, make_member

pytestmark = pytest.mark.slow
EXPORT = b"Title,Author,My Rating\nSalt,Ana Roe,4\nPepper,Bo Lind,5\nBad,Bo Lind,9\n"


def test_a_reader_brings_their_history(page, sign_in, check_page, run_jobs):
    make_book("Salt", authors=["Ana Roe"])
    reader = make_member()
    sign_in(reader.user)
    page.goto("/import/")
    page.set_input_files("[name=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": EXPORT})
    for button, next_step in [("Preview", "Nothing is saved yet"), ("Import", "is finished")]:
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_jobs()
        expect(page.get_by_text(next_step)).to_be_visible()
        check_page()
    assert reader.ratings.get().stars == 4
    page.get_by_role("link", name="not in the library yet").click()
    expect(page.get_by_role("row", name="Pepper")).to_contain_text("5 stars")
    check_page()
