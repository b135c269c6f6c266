"""Finding a site's pages by following its links."""

# mypy: allow-untyped-defs

import re
from collections import deque
from html import unescape
from urllib.parse import urljoin, urlsplit

from django.urls import Resolver404, resolve

from calibration.site.urls import router

_NOT_PAGES = re.compile("export|file|logout|schema|bundle|label$")


def pages_from(fetch, *addresses):
    """By route, the first address that links lead to. `fetch` gives an address's HTML, or None where it has none."""
    found, seen, waiting = {}, set(), deque(addresses)
    while waiting:
        address = waiting.popleft()
        try:
            name = resolve(urlsplit(address).path).view_name
        except Resolver404:
            continue
        if name in seen or _NOT_PAGES.search(name):
            continue
        seen.add(name)
        if html := fetch(address):
            found[name] = address
            waiting += (urljoin(address, unescape(link)) for link in re.findall(r'<a [^>]*href="([^"#:]+)"', html))
    return found


def html_from(client):
    """A `fetch` for Django's test client."""

    def fetch(address):
        page = client.get(address)
        return page.text if page.status_code == 200 and "html" in page["Content-Type"] else None

    return fetch


def lists_of(client, names, slugs):
    """The API's lists that answer. `names` fill their addresses, `slugs` by collection, and 1 stands for any number."""

    def filled(prefix):
        known = names | {"slug": next((slug for kind, slug in slugs.items() if f"/{kind}/<" in prefix), names["slug"])}
        return re.sub(r"<\w+:(\w+)>", lambda name: known.get(name[1], "1"), f"/api/v1/{prefix}/")

    addresses = [filled(prefix) for prefix, _, name in router.registry if not _NOT_PAGES.search(name)]
    return [address for address in addresses if client.get(address).status_code == 200]
