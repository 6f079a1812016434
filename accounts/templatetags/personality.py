from django import template

register = template.Library()


@register.filter
def scale_percent(score: float) -> str:
    """Where a score from 1 to 7 falls along a chart."""
    return f"{(score - 1) / 6:.1%}"
