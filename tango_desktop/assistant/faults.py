"""Turns an endpoint's refusal into a sentence with the fix."""

import re

from httpx2 import Response
from pydantic_core import from_json

from tango_core import TangoError
from tango_core.domain.text import clip, one_line
from tango_desktop.assistant.endpoint import Endpoint

_UNREADABLE_CALL = re.compile(r"tool_use_failed|output_parse_failed|pars(e|ing) tool call", re.I)
_TOO_LARGE = re.compile(r"context[ _](length|size|window)|request too large", re.I)


class EndpointFault(TangoError):
    """The model could not be reached, or gave no usable reply."""


class UnreadableCall(TangoError):
    """The endpoint itself rejected the model's tool call. The model can try again."""


class Busy(EndpointFault):
    """Worth another try."""


def fault_of(response: Response, endpoint: Endpoint) -> TangoError:
    status, host, detail = response.status_code, endpoint.host, _detail(response, endpoint.key)
    said = f"(HTTP {status}: {detail})" if detail else f"(HTTP {status})"
    if response.is_redirect or status < 400:
        return EndpointFault(
            f"{host} redirects (HTTP {status}), which Tango never follows, so set its final address."
        )
    if status in (401, 403):
        # No detail: providers quote part of the key in it.
        return EndpointFault(
            f"{host} refused the key (HTTP {status}), so check TANGO_LLM_KEY, or GROQ_API_KEY for Groq."
            if endpoint.key
            else f"{host} wants a key (HTTP {status}), so set TANGO_LLM_KEY, and TANGO_LLM_URL to that host."
        )
    if _UNREADABLE_CALL.search(response.text):
        return UnreadableCall(detail)
    if status == 413 or _TOO_LARGE.search(response.text):
        return EndpointFault(
            f"The request is too large for the model or your plan {said}, so offer fewer tools, "
            "as with `--toolsets reports`, or give the model a larger context."
        )
    if status == 429:
        return Busy(f"{host} is limiting requests {said}, so try later, or with fewer `--toolsets`.")
    if status >= 500:
        return Busy(f"{host} keeps failing {said}, so try later, or see its log.")
    return EndpointFault(
        f"{host} refused the request {said}, so check that the endpoint is right (most end in /v1) "
        "and that `--model` names a model that can call tools."
    )


def scrubbed(text: str, key: str) -> str:
    return text.replace(key, "[key]") if key else text


def _detail(response: Response, key: str) -> str:
    try:
        found = from_json(response.content)
    except ValueError:
        found = "" if "<html" in response.text.lower() else response.text
    for name in ("error", "message"):
        if isinstance(found, dict):
            found = found.get(name, found)
    # Scrubbed before it is cut, which could leave half a key.
    return clip(scrubbed(one_line(str(found or "")), key), 240).rstrip(".")
