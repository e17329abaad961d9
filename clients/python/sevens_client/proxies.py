"""Which of the environment's proxies a server is reached through."""

from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

import httpx


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy's URL, if there is one. Raises `ValueError` for one that cannot be used."""
    if _is_loopback(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    proxies = getproxies()
    name = url.scheme if url.scheme in proxies else "all"
    if not (proxy := proxies.get(name)):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    variable, bypass = f"{name.upper()}_PROXY", f"or add {url.host} to NO_PROXY."
    try:
        is_socks = httpx.Proxy(proxy).url.scheme.startswith("socks")
    except (ValueError, httpx.InvalidURL):
        raise ValueError(
            f"{variable} must be an http://, https:// or socks5:// URL. Correct it, {bypass}"
        ) from None
    if is_socks and not find_spec("socksio"):
        raise ValueError(f'{variable} is a SOCKS proxy: pip install "httpx[socks]", {bypass}')
    return proxy


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")
