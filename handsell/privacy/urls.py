from django.urls import path

from handsell.privacy import views

app_name = "privacy"
urlpatterns = [
    path("privacy/", views.notice, name="notice"),
    path("settings/data/", views.data, name="data"),
    path("settings/data/download/", views.download, name="download"),
    path("settings/data/delete/", views.delete, name="delete"),
]
