from django.urls import path

from library.reading.views import stars

app_name = "reading"
urlpatterns = [
    path("books/<int:pk>/rate/", stars.rate, name="rate"),
    path("books/<int:pk>/unrate/", stars.unrate, name="unrate"),
    path("books/<int:pk>/want/", stars.want, name="want"),
]
