"""The Librarian group: the whole desk, but no say over who else may use it."""

from django.apps import apps
from django.contrib import admin
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType

GROUP_NAME = "Librarian"
DESK_PACKAGES = ("accounts", "library", "recommender")
WITHHELD = ["delete_user", "add_reader", "delete_reader"]


def update_librarian_group() -> Group:
    """Private models have no admin page, so they never enter the group."""
    for app in apps.get_app_configs():
        create_permissions(app, verbosity=0)
    models = [
        shown.model
        for model, page in admin.site._registry.items()
        if model.__module__.startswith(DESK_PACKAGES)
        for shown in (page, *page.inlines)
    ]
    types = ContentType.objects.get_for_models(*models, for_concrete_models=False).values()
    group, _ = Group.objects.get_or_create(name=GROUP_NAME)
    group.permissions.add(
        *Permission.objects.filter(content_type__in=types).exclude(codename__in=WITHHELD)
    )
    return group
