"""Count a GGUF model's parameters from its header, without building its vocabulary as `GGUFReader` does."""

import math
import mmap
import re
import struct
from pathlib import Path

_STRING, _ARRAY = 8, 9
_BYTES_OF_TYPE = {0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}
_FIRST_SHARD = re.compile(r"-00001-of-(\d{5})(?=\.gguf$)")


def count_parameters(path: Path) -> int | None:
    """None for a damaged file, which the server explains better when it fails to load it."""
    shards = [path]
    if split := _FIRST_SHARD.search(path.name):
        names = (_FIRST_SHARD.sub(rf"-{n:05}-of-\1", path.name) for n in range(1, int(split[1]) + 1))
        shards = list(map(path.with_name, names))
    try:
        return sum(map(_count_in, shards))
    except (OSError, ValueError, KeyError, OverflowError, RecursionError, struct.error):
        return None


def _count_in(path: Path) -> int:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as header:
        _magic, _version, tensors, fields = _read(header, "IIQQ")
        for _ in range(fields):
            _skip(header, _STRING)
            _skip(header, *_read(header, "I"))
        parameters = 0
        for _ in range(tensors):
            _skip(header, _STRING)
            [dimensions] = _read(header, "I")
            *shape, _type, _offset = _read(header, f"{dimensions}QIQ")
            parameters += math.prod(shape)
        return parameters


def _read(header: mmap.mmap, layout: str) -> tuple[int, ...]:
    return struct.unpack(f"<{layout}", header.read(struct.calcsize(f"<{layout}")))


def _skip(header: mmap.mmap, value_type: int) -> None:
    if value_type == _ARRAY:
        item_type, length = _read(header, "IQ")
        for _ in range(length):
            _skip(header, item_type)
    else:
        size = _read(header, "Q")[0] if value_type == _STRING else _BYTES_OF_TYPE[value_type]
        header.seek(header.tell() + size)
