from django.core.wsgi import get_wsgi_application
from django.urls import reverse

application = get_wsgi_application()
# Imports every view before the server forks, so that no reader waits for it.
reverse("browse:home")
