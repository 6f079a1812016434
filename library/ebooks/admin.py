"""The catalogue lies below this app, so its form gets the check of a book file from here."""

from library.catalog.admin.forms import EditionForm
from library.ebooks.files import validate_book_file

EditionForm.declared_fields["file"].validators.append(validate_book_file)
