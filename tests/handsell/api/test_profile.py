def test_answers_are_given_and_deleted_one_at_a_time(api, reader):
    city = api.results("cities/?q=edinburgh")[0]
    assert api.post("cities/nearest/", {"latitude": 55.952, "longitude": -3.196}).json() == city
    api.patch("me/", {"city": city["id"], "age_group": 2, "gender": 0})
    assert api.patch("me/", {"city": 1, "age_group": 5}).status_code == 404
    shown = api.patch("me/", {"gender": None}).json()
    assert (shown["city"], shown["age_group"], shown["gender"]) == (city, 2, None)
    api.patch("me/", {"city": None})
    reader.refresh_from_db()
    assert (reader.city, reader.country, reader.age_group) == (None, None, 2)


def test_the_tipi_is_answered_scored_and_forgotten(api):
    assert len(api.read("tipi/")["items"]) == 10
    for wrong in ([4] * 9, [4] * 9 + [8], ["4"] * 10):
        assert api.put("me/personality/", {"answers": wrong}).status_code == 400
    scores = api.put("me/personality/", {"answers": [7, 4, 4, 4, 4, 2, 4, 4, 4, 4]}).json()[
        "scores"
    ]
    assert (scores[0]["trait"], scores[0]["value"]) == ("extraversion", 6.5)
    api.delete("me/personality/")
    assert api.get("me/personality/").status_code == 404


def test_a_reader_gets_all_their_data(api):
    api.patch("me/", {"display_name": "Ana of Avonlea"})
    assert "Ana of Avonlea" in str(api.read("me/data/"))
