"""One spelling for each web address."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

MAX_LENGTH = 4000
_TRACKING = re.compile(
    r"(?:utm_\w+|spm|spm_id_from|scm|fbclid|gclid|gbraid|wbraid|dclid|msclkid|yclid|mc_[ce]id|_hs(?:enc|mi)|_ga|_gl"
    r"|gh_src|lever-source|share_(?:source|medium|token)|vd_source)(?:=|$)",
    re.IGNORECASE,
)
_SESSION = re.compile(r";jsessionid=[^/;]*", re.IGNORECASE)
# Most addresses need no change, and this finds that out in a tenth of the time.
_ALREADY_CLEAN = re.compile(
    r"https?://[a-z0-9.-]{1,255}(?::(?!443/)[1-9]\d{2,3}|:[1-5]\d{4})?(?:/[\w~%-][\w.~%-]*)+/?", re.ASCII
)
_DEFAULT_PORTS = {"http": 80, "https": 443}


def clean_url(link: str, base: str = "") -> str | None:
    """The absolute address without credentials, tracking parameters or fragment; None unless it is http(s)."""
    if len(link) <= MAX_LENGTH and _ALREADY_CLEAN.fullmatch(link):
        return link
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host or " " in host:
        return None
    host = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host = f"{host}:{port}"
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    # In a single-page application such a fragment is the record's only address.
    fragment = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    url = urlunsplit((parts.scheme, host, _SESSION.sub("", parts.path) or "/", query, fragment))
    return url if len(url) <= MAX_LENGTH else None
