"""The librarian's front page and sidebar, which span every app."""
