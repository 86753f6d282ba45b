from hashlib import blake2b


def hash64(data: str | bytes) -> int:
    """A stable hash that fits a signed 64-bit column."""
    encoded = data.encode(errors="replace") if isinstance(data, str) else data
    return int.from_bytes(blake2b(encoded, digest_size=8).digest(), signed=True)
