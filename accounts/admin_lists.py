"""Admin lists that answer only the questions which they offer."""

from typing import Any

from django.http import HttpRequest
from unfold.admin import ModelAdmin


class GuardedAdmin(ModelAdmin):  # type: ignore[misc]
    list_per_page = 50

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Django would let the address filter by any field, such as a reader's age group."""
        offered = {getattr(entry, "parameter_name", entry) for entry in self.list_filter}
        field = lookup.removesuffix("__exact").removesuffix("__isnull").removesuffix("__id")
        return field in offered
