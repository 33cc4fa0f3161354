"""The names that a server answers to, and the addresses at which others can reach it."""

import ipaddress
import re
import socket
from collections.abc import Iterable

import psutil

from doudizhu.errors import DoudizhuError, excerpt

# A Host header, an Origin header, or either as a person would copy it from a browser.
_SITE = re.compile(r"(?:https?://)?(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?/?")
_URL = re.compile(r"(https?://[^/]+)(/[^?#]*)?", re.IGNORECASE)
# The addresses that listen on every interface, each with the one for this machine's browser.
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Hosts:
    """`address` is where the server listens; `allowed` are the names that a proxy gives it.

    An entry of `allowed` may list several names with commas. Its scheme, port and path do not count
    for what is accepted, but an entry with a scheme is taken as the address to give to others.
    """

    def __init__(self, address: str, allowed: Iterable[str] = ()) -> None:
        self.address = address
        sites = [site for entry in allowed for site in entry.replace(",", " ").split()]
        self.allowed = set(map(_allowed_name, sites))
        self._proxy_urls = [f"{site.rstrip('/')}/" for site in sites if is_shareable(site)]
        self._own_names = {address.lower(), socket.gethostname().lower()}
        self._is_local = is_loopback(address)

    @property
    def are_local(self) -> bool:
        """Whether only this machine is meant to reach the server."""
        return self._is_local and not self.allowed

    def accepts_host(self, host: str) -> bool:
        """A foreign name that resolves to this machine is how DNS rebinding works."""
        if (name := _name_in(host)) is None:
            return False
        if name in self.allowed or is_loopback(name):
            return True
        return not self._is_local and (name in self._own_names or _ip_address(name) is not None)

    def accepts_origin(self, origin: str, host: str) -> bool:
        """A proxy may have replaced the Host, so that the two no longer agree."""
        is_same = origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}")
        return is_same or _name_in(origin) in self.allowed

    def public_urls(self, port: int) -> list[str]:
        """For other machines' browsers, the likeliest first. A laptop's change with its network."""
        if self.address in _EVERYWHERE:
            own = _network_addresses(socket.AF_INET6 if ":" in self.address else socket.AF_INET)
        else:
            own = [] if self._is_local else [self.address]
        return self._proxy_urls + [_url(address, port) for address in own]

    def local_url(self, port: int) -> str:
        """For a browser on this machine."""
        return _url(_EVERYWHERE.get(self.address, self.address), port)

    def is_detour(self, peer: str, page: str, port: int) -> bool:
        """Whether this machine's own browser has come by a network address, not by `local_url`."""
        return self.address in _EVERYWHERE and page == _url(peer, port) and not is_loopback(peer)


def is_shareable(url: str) -> bool:
    """Whether it is a web address that means the same on another machine."""
    if not (match := _URL.fullmatch(url)) or not (name := _name_in(match[1])):
        return False
    return not (is_loopback(name) or name in _EVERYWHERE or name.endswith(".localhost"))


def _network_addresses(family: socket.AddressFamily) -> list[str]:
    """Those of home networks come before those that containers and tunnels tend to have."""
    states = psutil.net_if_stats()
    addresses = (
        ipaddress.ip_address(own.address)
        for interface, owned in psutil.net_if_addrs().items()
        if interface in states and states[interface].isup
        for own in owned
        if own.family == family
    )
    usable = [str(one) for one in addresses if not (one.is_loopback or one.is_link_local)]
    return sorted(usable, key=lambda one: (not one.startswith("192.168."), one.startswith("172.")))


def _url(address: str, port: int) -> str:
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/"


def _name_in(site: str) -> str | None:
    match = _SITE.fullmatch(site.lower())
    return match and (match[1] or match[2])


def _allowed_name(text: str) -> str:
    """As a browser sends it, which for a Chinese name is in Punycode."""
    try:
        if name := _name_in(url[1] if (url := _URL.fullmatch(text)) else text):
            return name.encode("idna").decode()
    except UnicodeError:
        pass
    raise DoudizhuError(
        f"cannot allow the host {excerpt(text)}; give each name in full, like cards.example.com"
    )


def is_loopback(name: str) -> bool:
    address = _ip_address(name)
    return address.is_loopback if address else name == "localhost"


def _ip_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
