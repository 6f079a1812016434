from django.urls import path

from handsell.api import books

app_name = "api"
urlpatterns = [
    path("books/", books.BookList.as_view(), name="books"),
]
