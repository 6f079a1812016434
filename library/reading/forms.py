from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.refusals import Refusal


class BadInput(Refusal):
    status = 400


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """For one-click actions, which have no page on which to show the form again."""
    if not form.is_valid():
        raise BadInput(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data


class StarsForm(forms.Form):
    stars = forms.IntegerField(
        min_value=1, max_value=5, error_messages={"required": _("Choose one to five stars first.")}
    )
