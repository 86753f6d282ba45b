"""PostgreSQL stores no NUL, in text or in JSON, and a site can put one in any link, header or robots.txt."""

import re
from typing import Any

lazy from psycopg.types.json import Jsonb, JsonbDumper
lazy from psycopg.types.string import StrDumperUnknown

_ESCAPES = re.compile(r"(\\\\)|\\u0000")


def drop_from_json(text: str) -> str:
    return _ESCAPES.sub(r"\1", text) if "\\u0000" in text else text


def drop_on_writing(connection: Any, **_: Any) -> None:
    """Receives `connection_created`. JSON that is passed as text needs `drop_from_json` first."""
    if connection.vendor != "postgresql":
        return

    class Text(StrDumperUnknown):
        def dump(self, obj: str) -> bytes:
            return obj.replace("\x00", "").encode()

    class Json(JsonbDumper):
        def dump(self, obj: Any) -> bytes:
            return drop_from_json(bytes(super().dump(obj) or b"").decode()).encode()

    connection.connection.adapters.register_dumper(str, Text)
    connection.connection.adapters.register_dumper(Jsonb, Json)
