"""Where a site's requests may go."""

import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from records.addresses import clean_url

# Desktop proxies such as Clash and Surge answer every DNS query with an address from this range.
FAKE_IPS = ip_network("198.18.0.0/15")


@lru_cache(1024)
def host_of(url: str) -> str:
    """The name, with the port unless it is the scheme's own."""
    return urlsplit(clean_url(url) or "").netloc


def is_listed(host: str, hosts: Iterable[str]) -> bool:
    """Whether `hosts` names this host, with its port or with none."""
    return any(host == listed or host.rpartition(":")[0] == listed for listed in hosts)


def is_allowed(address: str, *, intranet: bool) -> bool:
    """Link-local addresses are never allowed: cloud machines keep their credentials there."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address) and ip.ipv4_mapped:
        ip = ip.ipv4_mapped
    if ip.is_link_local or ip.is_multicast:
        return False
    return intranet or ip.is_global or ip in FAKE_IPS


def resolve(name: str, *, ask_dns: bool = True) -> list[str]:
    """Raises OSError. Without `ask_dns`, a name that only DNS could answer has no addresses."""
    if not ask_dns and name.rstrip(".").rpartition(".")[2] == "localhost":
        return ["127.0.0.1"]
    try:
        found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM, flags=0 if ask_dns else socket.AI_NUMERICHOST)
    except (OSError, UnicodeError) as error:
        if ask_dns:
            raise OSError(f"{name}: {error}") from None
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_intranet(start: Iterable[str], *, ask_dns: bool) -> bool | None:
    """Whether the admin typed a private address. None while no name can be resolved."""
    verdict = None
    for name in {urlsplit(url).hostname or "" for url in start}:
        try:
            addresses = resolve(name, ask_dns=ask_dns)
        except OSError:
            continue
        if addresses and not any(is_allowed(address, intranet=False) for address in addresses):
            return True
        verdict = False
    return verdict
