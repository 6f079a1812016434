from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from accounts import gazetteer
from recommender.engine.hybrid import ranker

application = get_wsgi_application()

# Loaded before the server forks, so that its processes share them and no reader waits for them.
reverse("browse:home")
ranker.is_available()
gazetteer.search("a")
