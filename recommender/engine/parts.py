"""Work that falls into independent parts, which the caller may run anywhere."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

# Gives each call's result, in order. A call is a module's function with positional arguments.
# Arguments and results are arrays, dataclasses, tuples, mappings and plain values.
Runner = Callable[[Sequence["partial[Any]"]], Iterator[Any]]


def one_by_one(calls: Sequence["partial[Any]"]) -> Iterator[Any]:
    return (call() for call in calls)


def two_at_a_time(calls: Sequence["partial[Any]"]) -> Iterator[Any]:
    """The large products let go of Python's lock. More threads would take more memory."""
    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(lambda call: call(), calls)
