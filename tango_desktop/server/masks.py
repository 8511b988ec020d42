"""Keeps email addresses from a model, wherever in a reply they are.

A mask is its address, encrypted. So two addresses stay two rows, a later call to any process can use a mask
as a filter or an id, and no list of addresses is kept outside the shop.
"""

import json
import re
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, RootModel

from tango_core import BadRequest, NotAllowed, TangoError
from tango_core.domain.emails import may_have_address, replace_addresses
from tango_core.shops import locations
from tango_core.shops.settings import read_settings

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

_MASK = re.compile(r"\[email:([\w-]{24,})\]", re.ASCII)
_KEY_FILE = "masks.key"
_KEY_BYTES = 32


class Masks:
    def in_text(self, text: str) -> str:
        return replace_addresses(text, self._mask) if _must_hide(text) else text

    def in_reply(self, reply: BaseModel) -> BaseModel:
        text = reply.model_dump_json()
        if not _must_hide(text):
            return reply
        return RootModel[Any](_each_text(json.loads(text), lambda each: replace_addresses(each, self._mask)))

    def lifted(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """With the address in place of each mask."""
        try:
            lifted: dict[str, Any] = _each_text(arguments, lambda each: _MASK.sub(self._address, each))
        except RecursionError:
            raise BadRequest("The arguments are nested too deeply. Send flatter ones.") from None
        return lifted

    def _mask(self, address: str) -> str:
        sealed = self._cipher.encrypt(address.encode(), None)
        return f"[email:{urlsafe_b64encode(sealed).decode().rstrip('=')}]"

    def _address(self, mask: re.Match[str]) -> str:
        from cryptography.exceptions import InvalidTag

        try:
            return self._cipher.decrypt(urlsafe_b64decode(mask[1] + "=="), None).decode()
        except (InvalidTag, ValueError):
            raise BadRequest(
                "That `[email:…]` is not one that this Tango gave. Copy it whole from a new reply."
            ) from None

    @cached_property
    def _cipher(self) -> "AESSIV":
        from cryptography.hazmat.primitives.ciphers.aead import AESSIV

        return AESSIV(_key())


def _must_hide(text: str) -> bool:
    if not may_have_address(text):
        return False
    try:
        return not read_settings().show_emails
    except TangoError:
        return True


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    match value:
        case str():
            return change(value)
        case list():
            return [_each_text(each, change) for each in value]
        case dict():
            return {_each_text(key, change): _each_text(each, change) for key, each in value.items()}
    return value


def _key() -> bytes:
    """The data folder's. Where none can be saved, masks last as long as the process."""
    if saved := _saved_key():
        return saved
    key = secrets.token_bytes(_KEY_BYTES)
    with suppress(NotAllowed), locations.locked(_KEY_FILE):
        if saved := _saved_key():
            return saved
        locations.write_whole(locations.private_dir() / _KEY_FILE, key)
    return key


def _saved_key() -> bytes | None:
    with suppress(OSError):
        if len(key := (locations.data_dir() / _KEY_FILE).read_bytes()) == _KEY_BYTES:
            return key
    return None
