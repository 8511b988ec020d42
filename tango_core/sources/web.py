"""Requests to a platform: retried for a while, bounded in size, and never sent on to another host."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx2

from tango_core import __version__
from tango_core.domain.advice import option
from tango_core.domain.errors import PlatformFault
from tango_core.domain.links import Access, SyncLog
from tango_core.domain.text import clip, one_line
from tango_core.sources.addresses import is_loopback

PAUSES = (1, 2, 4, 8, 16, 32)
LONGEST_PAUSE = 120
MAX_REPLY_BYTES = 64 * 2**20
_TIMEOUT_SECONDS = 90
_MOST_REDIRECTS = 3
_MOST_SECONDS_CACHED = 30
_JSON = json.JSONDecoder(parse_float=Decimal)
_JSON_STARTS = re.compile(r'\[\s*\{\s*"|\{\s*"|\[\]')
# What PHP and caching plugins print after the data.
_JSON_ENDS = re.compile(r"\s*(\Z|<!--|<br\b|(PHP )?(Warning|Notice|Deprecated):)")

# They log every address and link, and a signed one names its key.
for _logger in ("httpx2", "httpcore2"):
    logging.getLogger(_logger).setLevel(logging.WARNING)

# Adds credentials, anew for each try and each redirect.
Auth = Callable[[httpx2.Request], httpx2.Request]


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes
    # None if it is not JSON.
    body: Any


class Web:
    def __init__(
        self,
        access: Access,
        title: str,
        log: SyncLog,
        is_anothers: Callable[[Answer], bool] = lambda _: False,
    ) -> None:
        """`is_anothers` tells a reply that was made for an earlier request."""
        self._is_anothers = is_anothers
        self._access, self._title, self._log = access, title, log
        self._secrets = set(access.secrets.values())
        self._url = httpx2.URL(access.url)
        self._client = httpx2.Client(
            headers={"User-Agent": f"Tango/{__version__}", "Accept": "application/json"},
            timeout=_TIMEOUT_SECONDS,
            # A proxy must not see what is sent to this computer without encryption.
            trust_env=not is_loopback(self._url.host),
        )
        self._has_answered = False
        # By the platform's clock, since this computer's may be wrong.
        self.now = datetime.now(UTC).replace(microsecond=0)

    def close(self) -> None:
        self._client.close()

    def request(
        self, method: str, path: str, pauses: Sequence[int] = PAUSES, auth: Auth | None = None, **options: Any
    ) -> Answer:
        """Returns a success in JSON, or a refusal that trying again will not change."""
        for pause in (*pauses, None):
            try:
                request = self._client.build_request(method, self._access.url + path, **options)
                answer = self._send(request, auth)
            except httpx2.RequestError as error:
                fault = f"could not be reached at {self._url.host} ({self.safe(str(error) or 'no answer')})"
                # An address that has never answered is more likely mistyped than busy.
                if not self._has_answered and pause != PAUSES[0]:
                    break
            else:
                self._has_answered = True
                if not (fault := _passing_fault(answer, self._is_anothers(answer))):
                    return answer
                with suppress(KeyError, ValueError):
                    pause = pause and max(int(float(answer.headers["Retry-After"])), 0)
            if pause is None or pause > LONGEST_PAUSE:
                break
            self._access.wait(pause, f"{self._title} {fault}")
        raise PlatformFault(f"{self._title} {fault}.")

    def lines(self, url: str) -> Iterator[bytes]:
        """A large file on another host, which gets no credentials. A broken download goes on where it was.

        Faults are clauses, and leave out the address, which opens the file to anyone.
        """
        address, pauses, received, rest = httpx2.URL(url), iter(PAUSES), 0, b""
        if address.scheme != "https" and not (is_loopback(address.host) and is_loopback(self._url.host)):
            raise PlatformFault("its address is not HTTPS")
        while True:
            self._log.requests += 1
            headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={received}-"} if received else {})
            # Not built by the client, which would add the platform's cookies.
            timeout = {"timeout": self._client.timeout.as_dict()}
            request = httpx2.Request("GET", address, headers=headers, extensions=timeout)
            try:
                with closing(self._client.send(request, stream=True)) as response:
                    if response.status_code in (200, 206):
                        position = received if response.status_code == 206 else 0
                        for part in response.iter_bytes():
                            position += len(part)
                            if position > received:
                                *whole, rest = (rest + part[received - position :]).split(b"\n")
                                received = position
                                yield from filter(None, whole)
                            if len(rest) > MAX_REPLY_BYTES:
                                raise PlatformFault("its lines are too long")
                        yield from filter(None, [rest])
                        return
                    fault = f"HTTP {response.status_code}"
            except httpx2.RequestError as error:
                fault = type(error).__name__
            if not (pause := next(pauses, 0)):
                raise PlatformFault(f"its download failed with {fault}")
            self._access.wait(pause, f"{self._title}'s export is being downloaded again")

    def wait_out_repeat(self, pauses: Iterator[int]) -> None:
        """For a page that came in place of the next, which is then asked for again."""
        if not (pause := next(pauses, 0)):
            raise PlatformFault(f"{self._title} keeps giving the same page, so nothing was changed.")
        self._access.wait(pause, f"{self._title} repeats a page")

    def hide(self, secret: str) -> None:
        self._secrets.add(secret)

    def safe(self, said: object) -> str:
        """The platform's own words, which may quote a key."""
        text = str(said)
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return clip(one_line(text), 300).rstrip(".")

    def _send(self, request: httpx2.Request, auth: Auth | None) -> Answer:
        for _ in range(_MOST_REDIRECTS):
            self._log.requests += 1
            response = self._client.send(request, stream=True, auth=auth)
            try:
                if (onward := response.next_request) is None:
                    return self._read(response)
            finally:
                response.close()
            if (onward.url.scheme, onward.url.netloc) != (self._url.scheme, self._url.netloc):
                elsewhere = self.safe(f"{onward.url.scheme}://{onward.url.netloc.decode()}")
                raise PlatformFault(
                    f"The address redirects to {elsewhere}, and credentials never follow to another host. "
                    f"If that is your shop, link again with it as {option('url')}."
                )
            request = onward
        raise PlatformFault(f"{self._title} keeps redirecting. Check the shop's address.")

    def _read(self, response: httpx2.Response) -> Answer:
        content = bytearray()
        for part in response.iter_bytes():
            content += part
            if len(content) > MAX_REPLY_BYTES:
                raise PlatformFault(f"{self._title} sent a reply of over {MAX_REPLY_BYTES >> 20} MB.")
        with suppress(KeyError, ValueError):
            self.now = parsedate_to_datetime(response.headers["Date"]).astimezone(UTC)
        return Answer(response.status_code, response.headers, bytes(content), _json_in(content))


def _json_in(content: bytearray) -> Any:
    """Also among a server's warnings. A reply that was cut short has none, though parts of it are JSON."""
    with suppress(ValueError, RecursionError):
        return json.loads(content, parse_float=Decimal)
    text, end = content.decode(errors="replace"), 0
    with suppress(ValueError, RecursionError):
        while start := _JSON_STARTS.search(text, end):
            body, end = _JSON.raw_decode(text, start.start())
            if _JSON_ENDS.match(text, end):
                return body
    return None


def _passing_fault(answer: Answer, is_anothers: bool) -> str:
    if answer.status == 429:
        return "is limiting requests (HTTP 429)"
    if answer.status >= 500 or answer.status == 408:
        return f"is having trouble (HTTP {answer.status})"
    if answer.status < 400 and answer.body is None:
        return "answered with a web page instead of data, as a firewall or a maintenance page does"
    age = answer.headers.get("Age", "")
    if is_anothers or (age.isdecimal() and int(age) > _MOST_SECONDS_CACHED):
        return "answered with an old copy from a cache, which its host must switch off for the API"
    return ""
