from tests.factories import html, make_book, text, titles


def ticked(response):
    return [int(box["value"]) for box in html(response).select("[name=book][checked]")]


def test_picks_survive_searches_and_are_saved_only_at_the_end(client, reader):
    dune, emma = make_book("Dune"), make_book("Emma")

    def search(words, picks):
        return client.post("/welcome/books/", {"find": "1", "words": words, "book": picks})

    response = search("emmma", [dune.pk])
    assert (titles(response), ticked(response)) == (["Emma", "Dune"], [dune.pk])
    assert ticked(search("dune", [dune.pk, emma.pk])) == [dune.pk, emma.pk]
    response = search("zyxwvu", [dune.pk, emma.pk, "junk"])
    assert "No books match" in text(response)
    assert not reader.ratings.exists()

    client.post("/welcome/books/", {"words": "zyxwvu", "book": ticked(response)})
    assert set(reader.ratings.values_list("book", "stars")) == {(dune.pk, 5), (emma.pk, 5)}
