"""Whether anything points at a row. Relations are discovered, so a new model is covered."""

from typing import TypeVar

from django.db.models import Exists, ManyToOneRel, Model, OuterRef, QuerySet

Row = TypeVar("Row", bound=Model)

# Worked out from other rows, so nobody loses anything with them.
DERIVED_MODELS = frozenset({"search.SearchEntry"})


def unreferenced(rows: QuerySet[Row], *, apart_from: tuple[type[Model], ...] = ()) -> QuerySet[Row]:
    # Hidden relations include `related_name="+"` and both sides of every many-to-many table.
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ManyToOneRel):
            continue
        model = relation.field.model
        if model not in apart_from and model._meta.label not in DERIVED_MODELS:
            pointing = model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            rows = rows.exclude(Exists(pointing))
    return rows
