"""The address in links. The interfaces are made up, and the server stays on loopback."""

import asyncio
import sys

import ifaddr
import pytest
import segno

from tests.support.processes import ServerProcess
from warlog_client import Invitation, connect
from warlog_server import network

LAPTOP = {
    "lo": "127.0.0.1",
    "docker0": "172.17.0.1",
    "vEthernet (Hyper-V Virtual Switch)": "192.168.56.1",
    "eth0": "169.254.3.4",
    "wlan0": "10.1.2.3",
}
ON_A_LAPTOP = """
import ifaddr
from warlog_cli.main import main
from warlog_server import network
ifaddr.get_adapters = lambda: [ifaddr.Adapter("w", "wlan0", [ifaddr.IP("10.1.2.3", 24, "w")])]
network.EVERY_INTERFACE = "127.0.0.1"
main()
"""


def interfaces(monkeypatch, addresses):
    adapters = [
        ifaddr.Adapter(
            name, name, [ifaddr.IP(ip, 24, name), ifaddr.IP(("fe80::1", 0, 0), 64, name)]
        )
        for name, ip in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


def test_the_wifi_comes_before_virtual_networks(monkeypatch):
    interfaces(monkeypatch, LAPTOP)
    assert network.lan_hosts(None) == ["10.1.2.3", "192.168.56.1", "172.17.0.1"]
    assert network.lan_hosts("172.17.0.1") == ["172.17.0.1"]
    with pytest.raises(ValueError, match="Phones cannot reach"):
        network.lan_hosts("127.0.0.1")
    interfaces(monkeypatch, {"lo": "127.0.0.1"})
    with pytest.raises(ValueError, match="on no network"):
        network.lan_hosts(None)


async def test_lan_prints_its_address_with_a_qr_code_and_puts_it_in_links(tmp_path):
    async with ServerProcess(tmp_path / "data", "--lan") as server:
        await server.start((sys.executable, "-c", ON_A_LAPTOP, "serve"))
        address = f"http://10.1.2.3:{server.port}"
        squares = [list(row) for row in segno.make_qr(address).matrix_iter(border=2)]
        async with asyncio.timeout(30):
            await server.process.stdout.readuntil(f"To play, open {address}\n".encode())
            lines = [(await server.process.stdout.readline()).decode() for _ in squares[::2]]
        tops = [[int(block not in "█▀") for block in line.rstrip("\n")] for line in lines]
        assert tops == squares[::2]
        async with connect(server.url, name="Ada") as client:
            battle = await client.create("damn")
        for link in (battle.link, *battle.invitations):
            assert str(link).startswith(f"{address}/battles/{battle.id}")


@pytest.mark.parametrize(
    "typed",
    ["club.example", "http://x:abc", "http://x:99999", "http://a b", "https://x.example/warlog"],
)
def test_a_public_url_that_links_could_not_begin_with_is_refused(typed):
    with pytest.raises(ValueError, match="https://"):
        network.public_url(typed)
    assert network.public_url(" HTTPS://Club.example:8443/ ") == "https://club.example:8443"


def test_a_link_to_a_record_names_its_battle_to_the_terminal_too():
    link = Invitation.parse("https://club.example/battles/abc?record=3&as=1#code")
    assert link == Invitation("wss://club.example", "abc", "code")
