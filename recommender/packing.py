"""A model as one file that processes can map and share, without pickle.

The file holds the arrays' bytes, then a JSON outline of the model, then that outline's length.
"""

import dataclasses
import json
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from django.utils.module_loading import import_string
from numpy.typing import NDArray
from scipy import sparse

# Raise it when a field changes its type or meaning, so that older files are rebuilt.
FORMAT = 1
ALIGNMENT = 64
LENGTH_BYTES = 8


def pack(model: object, file: IO[bytes]) -> None:
    outline = json.dumps({"format": FORMAT, "model": _outline(model, file)}).encode()
    file.write(outline + len(outline).to_bytes(LENGTH_BYTES))


def unpack(content: NDArray[np.uint8]) -> Any:
    """The model's arrays are views of `content`."""
    length = int.from_bytes(content[-LENGTH_BYTES:].tobytes())
    outline = json.loads(content[-LENGTH_BYTES - length : -LENGTH_BYTES].tobytes())
    if outline.get("format") != FORMAT:
        raise ValueError("its file is from another version of Handsell")
    return _build(outline["model"], content)


def _outline(value: Any, file: IO[bytes]) -> Any:
    if isinstance(value, np.ndarray):
        file.write(bytes(-file.tell() % ALIGNMENT))
        start = file.tell()
        file.write(value.tobytes())
        return {"array": [start, file.tell(), value.dtype.str, value.shape]}
    if isinstance(value, sparse.csr_array):
        parts = (value.data, value.indices, value.indptr)
        return {"sparse": [_outline(parts, file), value.shape]}
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        fields = {name: _outline(getattr(value, name), file) for name in names}
        return {"dataclass": [f"{type(value).__module__}.{type(value).__name__}", fields]}
    if isinstance(value, tuple):
        return {"tuple": [_outline(item, file) for item in value]}
    if isinstance(value, Mapping):
        return {"mapping": _outline(tuple(value.items()), file)}
    return {"plain": value.item() if isinstance(value, np.generic) else value}


def _build(outline: Any, content: NDArray[np.uint8]) -> Any:
    match outline:
        case {"array": [start, end, dtype, shape]}:
            return content[start:end].view(dtype).reshape(shape)
        case {"sparse": [parts, shape]}:
            return sparse.csr_array(_build(parts, content), shape=tuple(shape))
        case {"dataclass": [str(name), fields]} if name.startswith("recommender."):
            values = {key: _build(field, content) for key, field in fields.items()}
            return import_string(name)(**values)
        case {"tuple": items}:
            return tuple(_build(item, content) for item in items)
        case {"mapping": items}:
            return dict(_build(items, content))
        case {"plain": value}:
            return value
    raise ValueError("The file holds something that is no part of a model")
