from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

# Of a page, once decompressed.
MAX_BYTES = 20 * 2**20


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    method: str = "GET"
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def form(cls, url: str, encoded: str) -> Self:
        return cls(url, "POST", encoded.encode(), {"Content-Type": "application/x-www-form-urlencoded"})


@dataclass(slots=True)
class Reply:
    # After redirects.
    url: str
    status: int
    # Look-ups ignore case.
    headers: Mapping[str, str]
    body: bytes
    # On the monotonic clock.
    asked_at: float = 0.0
    redirected: bool = False
    # Set where the body was encoded here rather than by the site, as a browser's pages are.
    encoding: str = ""

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")
