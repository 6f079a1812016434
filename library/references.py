"""What points at a row. Relations are discovered, so a new model is covered."""

from typing import Any, TypeVar

from django.db.models import Exists, ForeignKey, ManyToOneRel, Model, OuterRef, Q, QuerySet

from library.catalog.search.models import SearchEntry
from library.reading.models import Offer

Row = TypeVar("Row", bound=Model)

# Rows that the library worked out by itself, so nobody loses anything with them.
DERIVED_ROWS = {
    SearchEntry._meta.label: Q(pk__isnull=False),
    Offer._meta.label: Q(opened=False),
    "recommender.GenreLeaning": Q(is_model_labelled=True),
}


def keys_to(model: type[Model]) -> list["ForeignKey[Any, Any]"]:
    # Hidden relations include `related_name="+"` and both sides of every many-to-many table.
    relations = model._meta.get_fields(include_hidden=True)
    return [relation.field for relation in relations if isinstance(relation, ManyToOneRel)]


def unreferenced(rows: QuerySet[Row], *, apart_from: tuple[type[Model], ...] = ()) -> QuerySet[Row]:
    for key in keys_to(rows.model):
        if (model := key.model) not in apart_from:
            pointing = model._base_manager.filter(**{key.name: OuterRef("pk")})
            rows = rows.exclude(Exists(pointing.exclude(DERIVED_ROWS.get(model._meta.label, Q()))))
    return rows
