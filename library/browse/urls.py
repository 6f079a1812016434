from django.urls import path

from library.browse.views import book, home, lists, loved

app_name = "browse"
urlpatterns = [
    path("", home.home, name="home"),
    path("books/", lists.books, name="books"),
    path("books/<int:pk>/", book.book, name="book"),
    path("covers/<int:pk>/", book.cover, name="cover"),
    path("authors/<int:pk>/", lists.author, name="author"),
    path("series/<int:pk>/", lists.series, name="series"),
    path("genres/<str:slug>/", lists.genre, name="genre"),
    path("welcome/books/", loved.loved, name="loved"),
]
