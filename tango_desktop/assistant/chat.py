"""Requests to /chat/completions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from itertools import count
from time import sleep, time

import httpx2
from pydantic import ValidationError

from tango_desktop.assistant.endpoint import Endpoint
from tango_desktop.assistant.faults import Busy, EndpointFault, fault_of, scrubbed
from tango_desktop.assistant.wire import Choice, Completion, Json

RETRIES = 3
# Limits per minute pass within this. A longer wait means a daily limit, and is not sat out.
LONGEST_WAIT = 60
# A model on a laptop's processor takes minutes to read the tools.
REPLY_SECONDS = 300
_CONNECT_SECONDS = 10
# Local servers are given stand-in keys such as "ollama", which an answer may well contain.
_SHORTEST_SECRET = 16

# Told the HTTP status and the seconds until the next try.
Waiting = Callable[[int, float], None]


class Chat:
    def __init__(self, endpoint: Endpoint, http: httpx2.Client, waiting: Waiting) -> None:
        self.endpoint = endpoint
        self._http = http
        self._waiting = waiting

    def complete(self, messages: list[Json], tools: list[Json]) -> Choice:
        model = {"model": self.endpoint.model} if self.endpoint.model else {}
        tries = count()
        while not (response := self._post({**model, "messages": messages, "tools": tools})).is_success:
            fault, tried = fault_of(response, self.endpoint), next(tries)
            seconds = _retry_after(response, default=2**tried)
            if not isinstance(fault, Busy) or tried == RETRIES or seconds > LONGEST_WAIT:
                raise fault
            self._waiting(response.status_code, seconds)
            sleep(seconds)
        return self._read(response.text)

    def _post(self, body: Json) -> httpx2.Response:
        host = self.endpoint.host
        try:
            return self._http.post("chat/completions", json=body)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise EndpointFault(
                f"Tango cannot connect to {host} ({error}), so check the endpoint and that its server runs."
            ) from None
        except httpx2.TimeoutException:
            raise EndpointFault(
                f"{host} did not answer in {REPLY_SECONDS} seconds, "
                "so try a smaller model or fewer `--toolsets`."
            ) from None
        except httpx2.HTTPError:
            raise EndpointFault(f"{host} broke off its reply, so try again, or see its log.") from None

    def _read(self, text: str) -> Choice:
        if len(self.endpoint.key) >= _SHORTEST_SECRET:
            text = scrubbed(text, self.endpoint.key)
        try:
            return Completion.model_validate_json(text).choices[0]
        except ValidationError:
            raise EndpointFault(
                f"The reply from {self.endpoint.host} is not a chat completion, "
                "so check that the endpoint is OpenAI-compatible (most end in /v1)."
            ) from None


@contextmanager
def chatting(endpoint: Endpoint, waiting: Waiting) -> Iterator[Chat]:
    try:
        http = httpx2.Client(
            base_url=endpoint.url,
            headers={"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {},
            timeout=httpx2.Timeout(REPLY_SECONDS, connect=_CONNECT_SECONDS),
            follow_redirects=False,
            # A proxy would take off this machine what was meant to stay on it.
            trust_env=not endpoint.is_local,
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        raise EndpointFault(
            "Tango cannot use this proxy or certificate, so check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None
    with http:
        yield Chat(endpoint, http, waiting)


def _retry_after(response: httpx2.Response, default: float) -> float:
    """The header holds seconds or a date."""
    header = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time())
    return default
