"""Fingerprints of a text. NumPy is slow to import, so only code that has a text in hand imports this module."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray
from simhash import Simhash

Shingles = NDArray[np.uint64]

BITS = 256
WINDOW = 8
BANDS = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
# Odd multipliers, one for each 64 bits of a shingle's hash.
_SPREADERS = np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93, 0xC2B2AE3D27D4EB4F], np.uint64)
_BIN_EDGES = np.arange(3 * BANDS, dtype=np.uint64) * np.uint64(2**64 // (3 * BANDS))


class Fingerprint(Simhash):
    def __init__(self, bits: bytes) -> None:
        self.value, self.f = int.from_bytes(bits), BITS

    def distance(self, another: Simhash) -> int:
        """The package counts the bits one by one, which would be most of the cost of a comparison."""
        return (self.value ^ another.value).bit_count()


def letters(text: str) -> bytes:
    """The text's letters in UTF-8, half-width and lower case. Dropping digits drops list numbers in every style."""
    units = _letter_table().take(np.frombuffer(text.encode("utf-16-le", "replace"), "<u2"))
    return units.tobytes().decode("utf-16-le").encode().replace(b"\0", b"")


def shingles(data: bytes) -> Shingles:
    """The distinct 8-byte windows that start at a character, each scrambled one to one, in order."""
    data = data.ljust(WINDOW)
    count = len(data) - WINDOW + 1
    windows = np.ndarray((count,), "<u8", data, strides=(1,))
    # As signed numbers, the bytes that continue a character are those below -64.
    mixed = windows[np.frombuffer(data, np.int8, count) >= -64] * _MIXER
    mixed.sort()
    is_first = np.empty(len(mixed), bool)
    is_first[0] = True
    np.not_equal(mixed[1:], mixed[:-1], out=is_first[1:])
    return mixed[is_first]


def spread(features: Shingles) -> NDArray[np.uint8]:
    """The 256-bit hash of each shingle, as a row of bytes."""
    hashes = _SPREADERS[:, None] * features
    hashes ^= hashes >> _HALF
    return hashes.T.astype("<u8", order="C").view(np.uint8)


def fingerprint(features: Shingles) -> bytes:
    """The bits that `Simhash` gives for these features and the hash `spread`, many times faster."""
    # Each byte holds one bit, so adding 64-bit words counts eight columns at once, for up to 255 rows.
    words = np.unpackbits(spread(features)).view(np.uint64).reshape(-1, BITS // 8)
    counts = np.add.reduce(words[:255]).view(np.uint8).astype(np.uint32)
    for start in range(255, len(features), 255):
        counts += np.add.reduce(words[start : start + 255]).view(np.uint8)
    return np.packbits(counts > len(features) // 2).tobytes()


def distance(one: bytes, other: bytes) -> int:
    return Fingerprint(one).distance(Fingerprint(other))


def count_shared(one: Shingles, other: Shingles) -> int:
    return int(np.count_nonzero(one.take(one.searchsorted(other), mode="clip") == other))


def bands(features: Shingles) -> list[bytes]:
    """Triples of min-hashes. Texts with 70% of their shingles in common share one 96 times in 100; with 80%, 99.7."""
    least = features.take(features.searchsorted(_BIN_EDGES), mode="clip").astype("<u8").tobytes()
    return [least[start : start + 24] for start in range(0, len(least), 24)]


@cache
def _letter_table() -> NDArray[np.uint16]:
    table = np.zeros(0x10000, "<u2")
    table[0x3400:0xD7A4] = np.arange(0x3400, 0xD7A4)
    for code in (*range(0x3400), *range(0xF900, 0x10000)):
        if (character := chr(code)).isalpha() or 0x2E80 <= code < 0x2FE0:
            folded = ord(unicodedata.normalize("NFKC", character).lower()[0])
            table[code] = folded if folded < 0x10000 else code
    return table
