from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import reswap, retarget

from accounts.pages import is_htmx
from accounts.refusals import Refusal


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that a view did not handle itself."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        context = {"refusal": str(error)}
        if is_htmx(request):
            response = render(request, "includes/refusal.html", context, status=error.status)
            return reswap(retarget(response, "#messages"), "innerHTML")
        return render(request, "refused.html", context, status=error.status)
