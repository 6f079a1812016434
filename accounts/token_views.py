"""The "Apps and tokens" page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import reader_required
from accounts.forms import TokenForm
from accounts.models import Reader
from accounts.tokens import issue_token


@reader_required
@never_cache
def tokens(request: HttpRequest, reader: Reader) -> HttpResponse:
    form, issued, secret = TokenForm(request.POST or None), None, ""
    if form.is_valid():
        # No redirect: the secret would have to wait in the session.
        issued, secret = issue_token(reader, **form.cleaned_data)
        form = TokenForm()
    context = {"form": form, "issued": issued, "secret": secret, "tokens": reader.tokens.all()}
    return render(request, "accounts/tokens.html", context)


@reader_required
@require_POST
def revoke(request: HttpRequest, reader: Reader, pk: int) -> HttpResponse:
    token = get_object_or_404(reader.tokens, pk=pk)
    token.delete()
    messages.success(request, _("“%(name)s” is revoked.") % {"name": token.name})
    return redirect("accounts:tokens")
