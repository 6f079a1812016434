UNFOLD = {
    "SITE_FAVICONS": [{"rel": "icon", "href": "/static/icon.svg"}],
    "SITE_TITLE": "Handsell",
    "SITE_HEADER": "Librarian’s desk",
}
