import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts import gazetteer


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("portl", "Portland, Oregon, United States"),
        ("Portland, ME", "Portland, Maine, United States"),
        ("London", "London, England, United Kingdom"),
        ("London, Canada", "London, Ontario, Canada"),
        ("london can", "London, Ontario, Canada"),
        ("SAO PAULO", "São Paulo, Brazil"),
        ("saint louis, usa", "St. Louis, Missouri, United States"),
        ("München", "Munich, Germany"),
    ],
)
def test_search_puts_the_meant_city_first(typed, label):
    assert gazetteer.search(typed, 3)[0].label == label


def test_search_gives_the_biggest_within_the_limit():
    sizes = [city.population for city in gazetteer.search("san", 7)]
    assert len(sizes) == 7
    assert sizes == sorted(sizes, reverse=True)
    assert gazetteer.search(" , ") == gazetteer.search("qqqq") == []


@given(st.text())
def test_any_text_gives_known_places_or_none(text):
    assert all(gazetteer.city(city.id) == city for city in gazetteer.search(text))
    city_id, country_id = gazetteer.resolve(text)
    assert city_id is None or gazetteer.city(city_id).country_id == country_id


def test_nearest_city_even_across_the_date_line():
    assert gazetteer.nearest(3.1412, 101.6865).name == "Kuala Lumpur"
    assert gazetteer.nearest(-17, -179.9).country_name == "Fiji"


@pytest.mark.parametrize("point", [(91, 0), (0, 181), (float("nan"), 0)])
def test_nearest_refuses_a_point_off_the_earth(point):
    with pytest.raises(ValueError, match="Latitude"):
        gazetteer.nearest(*point)


@pytest.mark.parametrize(
    ("text", "label", "country"),
    [
        ("nyc, new york, usa", "New York City, New York, United States", "United States"),
        ("portland, maine, usa", "Portland, Maine, United States", "United States"),
        ("portland, maine,", "Portland, Maine, United States", "United States"),
        ("portland, hawaii, usa", None, "United States"),
        ("perth, scotland, united kingdom", "Perth, Scotland, United Kingdom", "United Kingdom"),
        ("countryside, småland, sweden", None, "Sweden"),
        ("atlanta, georgia,", "Atlanta, Georgia, United States", "United States"),
        ("tbilisi, georgia", "Tbilisi, Georgia", "Georgia"),
        ("vancouver, wa, canada", "Vancouver, British Columbia, Canada", "Canada"),
        ("perth, wa", None, ""),
        ("n/a, n/a, n/a", None, ""),
    ],
)
def test_resolve(text, label, country):
    city_id, country_id = gazetteer.resolve(text)
    city = gazetteer.city(city_id)
    assert (city and city.label, gazetteer.country_name(country_id)) == (label, country)
