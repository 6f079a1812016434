from playwright.sync_api import expect

from tests.factories import make_book, make_member


def test_searching_by_keyboard_then_filtering(page, check_page, width):
    make_book("Dune", genres=["Classics"], series="Dune", position=1)
    make_book("Dune Messiah", genres=["Science fiction"], series="Dune", position=2)
    page.goto("/books/")
    box, offered = page.get_by_label("Search the library"), page.locator(".completion-list a")

    box.press_sequentially("dun")
    expect(offered).to_have_count(2)
    check_page()
    box.press("Escape")
    expect(offered.first).to_be_hidden()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("Dune Messiah")

    box.fill("dnue")
    box.press("Enter")
    expect(page.locator(".correction")).to_have_text("Did you mean dune?")
    classics = page.locator(".facets").get_by_role("link", name="Classics")
    if width == "phone":
        expect(classics).to_be_hidden()
        page.get_by_label("Show filters").check()
    classics.click()
    expect(page.locator("main .book-title")).to_have_text(["Dune"])
    check_page()


def test_picks_survive_a_search_while_joining(page, sign_in):
    make_book("Dune"), make_book("Sequel", series="Saga", position=2)
    reader = make_member()
    sign_in(reader.user)
    page.goto("/welcome/books/")
    page.get_by_label("Dune").check()
    page.get_by_label("Find a book you loved").fill("seqel")
    page.keyboard.press("Enter")
    page.get_by_label("Sequel").check()
    expect(page.get_by_label("Dune")).to_be_checked()
    with page.expect_navigation():
        page.get_by_role("button", name="Show my suggestions").click()
    assert {rating.book.title for rating in reader.ratings.all()} == {"Dune", "Sequel"}
