from django.urls import path

from handsell.opds import views

app_name = "opds"
urlpatterns = [
    path("", views.root, name="root"),
    path("new/", views.new, name="new"),
    path("popular/", views.popular, name="popular"),
    path("free/", views.free, name="free"),
    path("genres/", views.genres, name="genres"),
    path("genres/<str:slug>/", views.genre, name="genre"),
    path("search/", views.search, name="search"),
    path("search.xml", views.description, name="description"),
    path("my-books/", views.mine, name="mine"),
    path("for-you/", views.for_you, name="for_you"),
    path("download/<int:pk>/<str:name>", views.download, name="download"),
    path("covers/<int:pk>.jpg", views.cover, {"size": (600, 900)}, name="cover"),
    path("thumbnails/<int:pk>.jpg", views.cover, {"size": (160, 240)}, name="thumbnail"),
]
