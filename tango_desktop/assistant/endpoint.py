"""Which model is asked, where, and with which key."""

import os
from dataclasses import dataclass, field

from httpx2 import URL, InvalidURL
from pydantic import BaseModel, ValidationError

from tango_core import BadRequest, NotAllowed
from tango_core.shops.settings import change_settings, read_settings
from tango_core.sources.addresses import is_loopback

GROQ = URL("https://api.groq.com/openai/v1")
GROQ_MODEL = "openai/gpt-oss-120b"
_NO_ENDPOINT = """\
No model is set, so nothing was sent. Choose one:
  Groq       set GROQ_API_KEY
  Ollama     add --endpoint http://localhost:11434/v1 --model NAME --save
  llama.cpp  add --endpoint http://localhost:8080/v1 --save
  another    set TANGO_LLM_URL, TANGO_LLM_MODEL and TANGO_LLM_KEY"""


@dataclass(frozen=True)
class Endpoint:
    url: URL
    # llama.cpp serves one model and needs no name.
    model: str | None = None
    key: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return self.url.netloc.decode()

    @property
    def is_local(self) -> bool:
        return is_loopback(self.url.host)


class _Saved(BaseModel):
    """`llm` in the settings. Its model and key belong to its endpoint."""

    endpoint: str | None = None
    model: str | None = None
    key: str | None = None


def choose_endpoint(address: str | None = None, model: str | None = None) -> Endpoint:
    """The options win over the environment, and that over the settings."""
    saved = _saved()
    usual = _variable("TANGO_LLM_URL") or saved.endpoint
    groq_key = _variable("GROQ_API_KEY")
    if given := address or usual:
        url = _parsed(given)
    elif groq_key:
        url = GROQ
    else:
        raise BadRequest(_NO_ENDPOINT)

    # A passing --endpoint must not carry off the key of the usual one.
    key = _variable("TANGO_LLM_KEY") if _is_at(url, usual or address) else None
    model = model or _variable("TANGO_LLM_MODEL")
    if _is_at(url, saved.endpoint):
        key, model = key or saved.key, model or saved.model
    if _is_at(url, str(GROQ)):
        key, model = groq_key or key, model or GROQ_MODEL
    return _checked(Endpoint(url, model or None, key or ""))


def save_endpoint(endpoint: Endpoint) -> None:
    """Never writes a key, and keeps one that the user wrote only while the host stays."""
    before = _saved()
    key = before.key if _is_at(endpoint.url, before.endpoint) else None
    saved = _Saved(endpoint=str(endpoint.url), model=endpoint.model, key=key)
    change_settings(llm=saved.model_dump(exclude_none=True))


def _saved() -> _Saved:
    try:
        return _Saved.model_validate((read_settings().model_extra or {}).get("llm", {}))
    except ValidationError:
        raise BadRequest(
            "In Tango's settings.json, make `llm` an object whose `endpoint`, `model` and `key` are text."
        ) from None


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _parsed(address: str) -> URL:
    """Its errors do not repeat the address, which may hold a key."""
    try:
        url = URL(address.strip().rstrip("/").removesuffix("/chat/completions"))
        usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 2**16
    except (InvalidURL, UnicodeError):
        usable = False
    if not usable:
        raise BadRequest("The endpoint must be an address such as http://localhost:11434/v1.")
    if url.userinfo or url.query or url.fragment:
        raise BadRequest("The endpoint takes no password, ? or #. Put a key in TANGO_LLM_KEY.")
    return url


def _is_at(url: URL, address: str | None) -> bool:
    try:
        other = _parsed(address or "")
    except BadRequest:
        return False
    return (url.scheme, url.netloc) == (other.scheme, other.netloc)


def _checked(endpoint: Endpoint) -> Endpoint:
    if endpoint.key and endpoint.url.scheme == "http" and not endpoint.is_local:
        raise NotAllowed(f"The key would reach {endpoint.host} unencrypted, so use its https:// address.")
    # The HTTP library would quote such a key in its error.
    if not all("!" <= character <= "~" for character in endpoint.key):
        raise BadRequest("The API key holds a space or a character that no key has, so copy it again.")
    return endpoint
