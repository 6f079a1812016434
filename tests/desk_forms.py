"""Filling in the desk's forms as a browser would."""

from tests.factories import html


def filled(response, selector):
    """What the form would send if nothing were touched."""
    data = {}
    for field in html(response).select(f"{selector} :is(input, select, textarea)[name]"):
        name, kind = field["name"], field.get("type")
        if field.name == "select":
            data[name] = [option["value"] for option in field.select("option[selected]")]
        elif field.name == "textarea":
            data[name] = field.get_text().removeprefix("\n")
        elif kind in ("checkbox", "radio"):
            if field.has_attr("checked"):
                data[name] = field.get("value", "on")
        elif kind not in ("file", "submit"):
            data.setdefault(name, []).append(field.get("value", ""))
    return data


def edit(client, url, changes):
    return client.post(url, filled(client.get(url), "form[id$=_form]") | changes)


def act(client, url, action, rows, answers=None):
    """Ticks the rows, picks the action and, if it asks, answers."""
    ticked = {"action": action, "index": 0, "_selected_action": [row.pk for row in rows]}
    response = client.post(url, ticked)
    if answers is None:
        return response
    return client.post(url, filled(response, "form.desk") | {"answered": ""} | answers)
