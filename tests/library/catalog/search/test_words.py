from hypothesis import example, given
from hypothesis import strategies as st

from library.catalog.search.words import index_terms, query_terms, words


@given(st.text() | st.text("aÉß'’ .-+#_夜のカ한ก्क\0\u0301"))
@example("Tokyo夜の図書館2")
def test_any_text_is_found_by_itself(text):
    terms = query_terms(text)
    assert set(terms) <= index_terms(text)
    assert all(term.split() == [term] and "\0" not in term for term in terms)


def test_marks_go_only_where_they_do_not_spell_the_word():
    assert words("Straße Łódź Ὀδύσσεια كِتَاب soft\xadware") == [
        "strasse",
        "lodz",
        "οδυσσεια",
        "كتاب",
        "software",
    ]
    assert words("किताब がか") == ["किताब", "がか"]
