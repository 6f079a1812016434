"""Where the operator asks for it, the desk opens only to a session that gave a second factor."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _


class TwoFactorMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        is_desk = request.path_info.startswith("/admin/")
        if not (settings.STAFF_NEED_TWO_FACTORS and is_desk and request.user.is_staff):
            return None
        if not is_mfa_enabled(request.user):
            messages.info(request, _("The librarian’s desk needs an authenticator app."))
            return redirect("mfa_index")
        steps = get_authentication_records(request, request.user)
        if not any(step["method"] == "mfa" for step in steps):
            return redirect_to_login(request.get_full_path(), "mfa_reauthenticate")
        return None
