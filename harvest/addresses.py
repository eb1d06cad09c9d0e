"""Which addresses belong to a site, and which are private."""

import ipaddress
import socket

import httpx

from harvest.entry import HarvestError

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def web_address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        if address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16:
            return address
    except (httpx.InvalidURL, ValueError):
        pass
    raise HarvestError("not an http or https address")


def is_on_site(url: httpx.URL, site: httpx.URL) -> bool:
    """The site's host or one under it, with or without "www."."""
    host = site.host.removeprefix("www.")
    return url.port == site.port and (url.host == host or url.host.endswith(f".{host}"))


def is_private(ip: str) -> bool:
    address = ipaddress.ip_address(ip.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        embedded = ipaddress.IPv4Address(int(address) % 2**32) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or embedded or address
    return not address.is_global or address.is_multicast


def resolves_to_private(host: str) -> bool:
    try:
        return any(is_private(str(found[4][0])) for found in socket.getaddrinfo(host, None))
    except (OSError, UnicodeError) as error:
        raise HarvestError(f"the host {host} cannot be found") from error
