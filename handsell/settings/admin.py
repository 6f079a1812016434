UNFOLD = {"SITE_TITLE": "Handsell", "SITE_HEADER": "Librarian’s desk"}
