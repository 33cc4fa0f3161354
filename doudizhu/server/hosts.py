"""The names that a server answers to."""

import ipaddress
import re
import socket
from collections.abc import Iterable

from doudizhu.errors import DoudizhuError, excerpt

# A Host header, an Origin header, or either as a person would copy it from a browser.
_SITE = re.compile(r"(?:https?://)?(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?/?")


class Hosts:
    """`address` is where the server listens; `allowed` are the names that a proxy gives it.

    An entry of `allowed` may list several names with commas. Its scheme and port do not count.
    """

    def __init__(self, address: str, allowed: Iterable[str] = ()) -> None:
        self.address = address
        self.allowed = {
            _allowed_name(name) for entry in allowed for name in entry.replace(",", " ").split()
        }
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


def _name_in(site: str) -> str | None:
    match = _SITE.fullmatch(site.lower())
    return match and (match[1] or match[2])


def _allowed_name(text: str) -> str:
    """As a browser sends it, which for a Chinese name is in Punycode."""
    try:
        if name := _name_in(text):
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
