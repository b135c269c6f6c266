"""One HTTP attempt through a provider's SDK, held to the address rule and kept from the operator's environment."""

import socket
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

import aiohttp
import httpx2
import orjson
lazy import anthropic
lazy import openai

from calibration.judging.endpoints import Endpoint
from calibration.judging.failures import NoVerdict, StopRun, TryAgain
from registry.judges.addresses import AddressError, check_host, check_url
from registry.judges.outcomes import Outcome
from registry.judges.providers import Protocol

LONGEST_REPLY = 16 * 2**20

_PATHS = {Protocol.OPENAI: "/chat/completions", Protocol.ANTHROPIC: "/v1/messages"}
_KEY_HEADERS = ("authorization", "x-api-key")
_PLAIN_HEADERS = ("accept", "content-type", "user-agent", "anthropic-version")
_REPLY_HEADERS = ("x-request-id", "request-id", "retry-after", "retry-after-ms")


class _GuardedTransport(httpx2.AsyncBaseTransport):
    """aiohttp under the SDK. The SDKs' own aiohttp transport has no public way to vet the address it connects to."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._headers = (*_PLAIN_HEADERS, *_KEY_HEADERS) if endpoint.key.strip() else _PLAIN_HEADERS
        self._refusal = ""
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, socket_factory=self._socket),
            timeout=aiohttp.ClientTimeout(total=endpoint.timeout),
            cookie_jar=aiohttp.DummyCookieJar(),
            trust_env=False,
        )

    def _socket(self, found: aiohttp.AddrInfoType) -> socket.socket:
        # This is the very address about to be dialled, so a name can't change its answer after the check.
        family, kind, protocol, _, address = found
        try:
            check_host(str(address[0]), self._endpoint.allow_private)
        except AddressError as error:
            self._refusal = str(error)
            raise PermissionError from None
        return socket.socket(family, kind, protocol)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {name: value for name, value in request.headers.items() if name in self._headers}
        try:
            async with self._session.post(
                str(request.url), data=request.content, headers=headers, allow_redirects=False
            ) as response:
                content = bytearray()
                async for chunk in response.content.iter_any():
                    content += chunk
                    if len(content) > LONGEST_REPLY:
                        raise NoVerdict(Outcome.ERROR, "The endpoint's reply is too large to be a verdict.")
        except (TimeoutError, aiohttp.ClientError) as error:
            failure = self._failure_for(error)
        else:
            # The SDKs log a reply's headers, so they get only those that are read, and never the key.
            kept = [
                (name.encode(), self._endpoint.redact_answer(response.headers[name]).encode("ascii", "replace"))
                for name in _REPLY_HEADERS
                if name in response.headers
            ]
            return httpx2.Response(response.status, headers=kept, content=bytes(content))
        # Raised out here, since aiohttp's error carries the request's headers, and so the key.
        raise failure

    def _failure_for(self, error: Exception) -> Exception:
        if isinstance(error, TimeoutError):
            return TryAgain(f"The endpoint gave no answer within {self._endpoint.timeout:g} seconds.")
        if isinstance(error, aiohttp.ClientSSLError | aiohttp.InvalidURL):
            return StopRun(f"No secure connection to this URL could be made. {error}")
        if isinstance(error, aiohttp.ClientConnectorError):
            return StopRun(self._refusal) if self._refusal else TryAgain(f"The endpoint can't be reached. {error}")
        return TryAgain("The connection was dropped before the reply was complete.")

    async def aclose(self) -> None:
        await self._session.close()


class Line:
    """An open line to an endpoint. It loads the one SDK that it needs."""

    def __init__(self, endpoint: Endpoint) -> None:
        key = endpoint.key.strip()
        if not (key.isascii() and key.isprintable()):
            raise StopRun("The key holds a line break or another character that no key has. Paste it again.")
        try:
            check_url(endpoint.url, endpoint.allow_private)
            url = httpx2.URL(endpoint.url)
        except (AddressError, httpx2.InvalidURL) as error:
            raise StopRun(str(error)) from None
        self._path = _PATHS[endpoint.preset.protocol]
        # People paste the URL with all or part of the path that is added here.
        root = str(url.copy_with(query=None, fragment=None)).rstrip("/").removesuffix(self._path)
        if endpoint.preset.protocol == Protocol.ANTHROPIC:
            root = root.removesuffix("/v1")
        options: dict[str, Any] = {
            # Given no key, an SDK looks for the operator's. The transport does not send this stand-in.
            "api_key": key or "none",
            "base_url": root,
            "default_query": dict(parse_qsl(url.query.decode())),
            "max_retries": 0,
            "timeout": endpoint.timeout,
            "http_client": httpx2.AsyncClient(transport=_GuardedTransport(endpoint), trust_env=False),
        }
        self._client: Any
        self._status_error: type[Any]
        if endpoint.preset.protocol == Protocol.ANTHROPIC:
            self._client = anthropic.AsyncAnthropic(**options, open_telemetry=False)
            self._status_error = anthropic.APIStatusError
        else:
            self._client = openai.AsyncOpenAI(**options, admin_api_key="")
            self._status_error = openai.APIStatusError
        # Both SDKs take these from *_CUSTOM_HEADERS, where they can replace the key, and have no option against it.
        self._client._custom_headers = {}

    async def post(self, body: Mapping[str, Any]) -> httpx2.Response:
        """The response, whatever its status. Raises `TryAgain`, `NoVerdict` or `StopRun` where there is none."""
        try:
            return await self._client.post(self._path, cast_to=httpx2.Response, content=orjson.dumps(body))
        except self._status_error as error:
            return error.response
        except Exception as error:
            # Anthropic's SDK wraps whatever the transport raises.
            if not isinstance(failure := error.__cause__, TryAgain | NoVerdict | StopRun):
                raise
        raise failure

    async def close(self) -> None:
        await self._client.close()
