from django.urls import path

from library.browse.views import home

app_name = "recommender"
urlpatterns = [path("for-you/", home.home, name="for_you")]
