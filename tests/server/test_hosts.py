import socket
from types import SimpleNamespace

import psutil
import pytest

from doudizhu.server.hosts import Hosts

PROXIED = Hosts("127.0.0.1", ["https://Cards.Example:8443/, b.example", "斗地主.example"])
OPEN = Hosts("0.0.0.0")


@pytest.mark.parametrize(
    ("host", "behind_a_proxy", "on_the_network"),
    [
        ("localhost:8055", True, True),
        ("[::1]:8055", True, True),
        ("cards.example", True, False),
        ("CARDS.example.:443", True, False),
        ("b.example", True, False),
        ("斗地主.example".encode("idna").decode(), True, False),
        ("192.0.2.1:8055", False, True),
        ("www.cards.example", False, False),
        ("cards.example.other.example", False, False),
        ("cards.example@other.example", False, False),
        ("", False, False),
    ],
)
def test_hosts(host, behind_a_proxy, on_the_network):
    assert (PROXIED.accepts_host(host), OPEN.accepts_host(host)) == (behind_a_proxy, on_the_network)


@pytest.mark.parametrize(
    ("origin", "host", "is_accepted"),
    [
        ("https://cards.example", "cards.example", True),
        ("https://cards.example:8443", "127.0.0.1:8054", True),
        ("https://localhost:8443", "localhost:8443", True),
        ("http://localhost:3000", "localhost:8054", False),
        ("https://other.example", "cards.example", False),
        ("null", "cards.example", False),
    ],
)
def test_origins(origin, host, is_accepted):
    assert PROXIED.accepts_origin(origin, host) == is_accepted


def test_a_proxy_or_an_open_address_is_not_local():
    assert [hosts.are_local for hosts in (Hosts("::1"), PROXIED, OPEN)] == [True, False, False]


def test_public_urls_are_those_of_live_networks_with_a_home_network_first(monkeypatch):
    interfaces = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "unplugged": "169.254.3.4",
        "down": "192.168.9.9",
        "tunnel": "10.8.0.2",
        "wlan0": "192.168.1.5",
    }
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in interfaces.items()
    }
    states = {name: SimpleNamespace(isup=name != "down") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    expected = ["192.168.1.5", "10.8.0.2", "172.17.0.1"]
    assert OPEN.public_urls(80) == [f"http://{address}:80/" for address in expected]
    assert PROXIED.public_urls(80) == ["https://Cards.Example:8443/"]
