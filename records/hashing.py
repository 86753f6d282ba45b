from hashlib import blake2b

# A copy of this costs half as much as a new one.
_EMPTY = blake2b(digest_size=8)


def hash64(data: str | bytes) -> int:
    """A stable hash that fits a signed 64-bit column."""
    state = _EMPTY.copy()
    state.update(data.encode("utf-8", "replace") if isinstance(data, str) else data)
    return int.from_bytes(state.digest(), signed=True)
