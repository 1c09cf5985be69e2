"""The address that other people reach this server by. Finding it contacts nobody."""

import re
from ipaddress import IPv4Address, ip_network

import ifaddr

from warlog_engine.text.strings import quoted

EVERY_INTERFACE = "0.0.0.0"

_ORIGIN = re.compile(
    r"(?P<origin>https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?)/?(?P<path>(?<=/).+)?"
)
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "zt")
_VIRTUAL_MAKES = ("virtual", "vmware", "vpn", "tailscale")
_LIKELIEST = [ip_network(one) for one in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def lan_hosts(bound: str | None) -> list[str]:
    """The machine's addresses on its networks, with the likeliest wifi first. Raises ValueError."""
    ranked = sorted(
        (_is_virtual(adapter.nice_name), _rank(address), str(address))
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4)
        if not (address.is_loopback or address.is_link_local or address.is_unspecified)
    )
    hosts = list(dict.fromkeys(host for *_, host in ranked))
    if not hosts:
        raise ValueError("This machine is on no network that phones could share; join one")
    if bound in (None, EVERY_INTERFACE):
        return hosts
    if bound not in hosts:
        raise ValueError(
            f"Phones cannot reach {quoted(bound)}; this machine has {', '.join(hosts)}"
        )
    return [bound]


def _is_virtual(adapter: str) -> bool:
    name = adapter.lower()
    return name.startswith(_VIRTUAL) or any(make in name for make in _VIRTUAL_MAKES)


def _rank(address: IPv4Address) -> int:
    return next((n for n, network in enumerate(_LIKELIEST) if address in network), len(_LIKELIEST))


def public_url(typed: str) -> str:
    """Raises ValueError."""
    if (url := _ORIGIN.fullmatch(typed.strip().lower())) is None or int(url["port"] or 0) > 65535:
        raise ValueError(f"A public URL is like https://club.example, not {quoted(typed)}")
    if url["path"]:
        raise ValueError(f"warlog needs a host name or port to itself; try {url['origin']}")
    return url["origin"]
