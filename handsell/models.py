from django.db import models


class FirstStart(models.Model):
    """Its one row says that `serve` has already made the first logins and offered the starter."""

    happened_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"First start on {self.happened_at:%Y-%m-%d}"
