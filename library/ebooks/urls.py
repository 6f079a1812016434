from django.urls import path

from library.ebooks import views

app_name = "ebooks"
urlpatterns = [
    path("read/look/", views.look, name="look"),
    path("read/<int:pk>/", views.read, name="read"),
    path("read/<int:pk>/<int:number>/", views.chapter, name="chapter"),
    path("read/<int:pk>/<int:number>/place/", views.place, name="place"),
    path("read/<int:pk>/images/<int:index>/", views.image, name="image"),
    path("read/<int:pk>/finished/", views.finished, name="finished"),
    path("download/<int:pk>/", views.download, name="download"),
]
