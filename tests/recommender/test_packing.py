import io
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from recommender.numbering import Numbering
from recommender.packing import FORMAT, pack, unpack

SHAPES = arrays.array_shapes(max_dims=3, min_side=0)
ARRAYS = arrays.arrays(st.sampled_from(["?", "i1", "i4", "i8", "f4", "f8"]), SHAPES)


def round_trip(value):
    file = io.BytesIO()
    pack(value, file)
    return unpack(np.frombuffer(file.getvalue(), dtype=np.uint8))


@given(st.lists(ARRAYS, max_size=4))
def test_arrays_come_back_exactly(values):
    for before, after in zip(values, round_trip(tuple(v.T for v in values)), strict=True):
        np.testing.assert_array_equal(after, before.T, strict=True)


def test_models_come_back_with_their_parts():
    matrix = sparse.csr_array(np.eye(3, 5, dtype=np.float32))
    numbering, same, plain = round_trip((Numbering.of([7, 3]), matrix, ("é", None, np.float32(2))))
    assert numbering.numbers([3, 5, 7, 9]).tolist() == [0, -1, 1, -1]
    assert (same != matrix).nnz == 0
    assert plain == ("é", None, 2)


def test_a_file_cannot_name_a_class_outside_the_recommender():
    @dataclass
    class Stranger:
        pass

    with pytest.raises(ValueError, match="no part of a model"):
        round_trip(Stranger())


def test_a_file_of_another_format_is_refused(monkeypatch):
    file = io.BytesIO()
    pack(Numbering.of([1]), file)
    monkeypatch.setattr("recommender.packing.FORMAT", FORMAT + 1)
    with pytest.raises(ValueError, match="another version"):
        unpack(np.frombuffer(file.getvalue(), dtype=np.uint8))
