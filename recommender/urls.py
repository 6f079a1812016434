from django.urls import path

from recommender import views

app_name = "recommender"
urlpatterns = [
    path("for-you/", views.for_you, name="for_you"),
    path("for-you/<int:pk>/", views.open_book, name="open"),
    path("for-you/<int:pk>/why/", views.why, name="why"),
    path("settings/taste/", views.taste, name="taste"),
    path("settings/taste/steer/", views.steer, name="steer"),
    path("settings/taste/<int:pk>/undo/", views.undo, name="undo"),
]
