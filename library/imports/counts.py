"""What became of each input record."""

from dataclasses import asdict, dataclass
from enum import StrEnum


class Outcome(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    UNMATCHED = "unmatched"
    FAILED = "failed"


@dataclass
class Counts:
    """Every record has exactly one outcome, so `read` is their sum."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    unmatched: int = 0
    failed: int = 0

    @property
    def read(self) -> int:
        return sum(asdict(self).values())

    def add(self, outcome: Outcome, records: int = 1) -> None:
        setattr(self, outcome, getattr(self, outcome) + records)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            **{name: count + getattr(other, name) for name, count in asdict(self).items()}
        )

    def as_dict(self) -> dict[str, int]:
        return {"read": self.read, **asdict(self)}

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.as_dict().items())
