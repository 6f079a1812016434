from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext_lazy as _

MOST_AT_ONCE = 20


class MergeForm(forms.Form):
    def __init__(self, model: type[Model], data: Any) -> None:
        super().__init__(data)
        entries = model._default_manager.all()
        gone = {"invalid_choice": _("One of these is no longer in the catalogue.")}
        self.fields["merge"] = forms.ModelMultipleChoiceField(entries, error_messages=gone)
        self.fields["keep"] = forms.ModelChoiceField(entries, error_messages=gone)
        self.fields["merge"].error_messages["required"] = _("Tick the duplicates to merge.")

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if not self.errors:
            chosen["merge"] = list(chosen["merge"].exclude(pk=chosen["keep"].pk))
            if not chosen["merge"]:
                raise ValidationError(_("Tick at least one besides the one that is kept."))
        return chosen
