"""Changing and deleting what a reader has told us."""

from collections.abc import Sequence

from accounts.gazetteer import City
from accounts.models import Personality, Reader


def describe(
    reader: Reader, *, age_group: int | None, gender: int | None, city: City | None
) -> None:
    reader.age_group, reader.gender = age_group, gender
    reader.city, reader.country = (city.id, city.country_id) if city else (None, None)
    reader.save(update_fields=["age_group", "gender", "city", "country"])


def rename(reader: Reader, display_name: str) -> None:
    reader.display_name = display_name
    reader.save(update_fields=["display_name"])


def personality_of(reader: Reader) -> Personality | None:
    return Personality.objects.filter(reader=reader).first()


def answer_tipi(reader: Reader, answers: Sequence[int]) -> None:
    Personality.objects.update_or_create(reader=reader, defaults={"answers": list(answers)})


def forget_tipi(reader: Reader) -> None:
    Personality.objects.filter(reader=reader).delete()
