from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import Reader


class Merge(models.Model):
    """It holds ids and the catalogue's own words, and nothing that a reader said or did."""

    class Kind(models.TextChoices):
        BOOK = "catalog.Book", _("Book")
        AUTHOR = "catalog.Author", _("Author")

    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    # Plain numbers, since the duplicate is gone and the kept one may be merged in its turn.
    duplicate_id = models.BigIntegerField(db_index=True)
    kept_id = models.BigIntegerField()
    duplicate_name = models.TextField(_("duplicate"))
    kept_name = models.TextField(_("merged into"))
    # [model, field, ids] for the rows that now point at the kept one.
    moved = models.JSONField(default=list)
    # [before, after] for each group of the kept one's blanks that the duplicate filled.
    filled = models.JSONField(default=list)
    merged_at = models.DateTimeField(_("merged"), auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.duplicate_name} → {self.kept_name}"


class SetAsideRow(models.Model):
    """A row that a merge took out of its table. No admin page shows it."""

    merge = models.ForeignKey(Merge, models.CASCADE, related_name="set_aside")
    # Whose row it was, so that it goes when they do.
    reader = models.ForeignKey(Reader, models.CASCADE, null=True, related_name="set_aside_rows")
    # The row that it hung on, as a vote hangs on a review.
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    model = models.CharField(max_length=100)
    row_id = models.BigIntegerField(db_index=True)
    # The row of the same table that it gave way to.
    twin_id = models.BigIntegerField(null=True)
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Set-aside row {self.pk}"
