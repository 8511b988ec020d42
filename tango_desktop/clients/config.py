"""One client's config file, and Tango's entry in it.

A byte order mark is dropped from an empty file, and for Claude Desktop and Gemini CLI, which cannot read it.
"""

import codecs
import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tango_desktop.clients import files
from tango_desktop.clients.known import ENTRY_NAME, Client
from tango_desktop.clients.models import DATA_DIR_VARIABLE, ConfigRefused, Launch

MAX_CONFIG_MB = 100  # Claude Code keeps its history in the same file


@dataclass(frozen=True)
class Config:
    """Editing gives a new Config; nothing reaches the disk before `save`."""

    client: Client
    path: Path
    on_disk: bytes | None
    text: str
    has_byte_order_mark: bool

    @classmethod
    def read(cls, client: Client, path: Path) -> Self:
        try:
            content = _content(path)
            text = (content or b"").decode("utf-8-sig")
        except OSError as error:
            raise ConfigRefused(
                f"Tango cannot read {path} ({error.strerror}). Check its permissions."
            ) from None
        except UnicodeDecodeError:
            raise ConfigRefused(f"{path} is not UTF-8 text. Save it as UTF-8, then try again.") from None
        return cls(client, path, content, text, (content or b"").startswith(codecs.BOM_UTF8))

    @cached_property
    def settings(self) -> dict[str, Any]:
        try:
            settings = self.client.syntax.parse(self.text)
            if not isinstance(settings.get(self.client.section, {}), dict):
                raise ValueError(f'"{self.client.section}" must hold servers by name')
        except (ValueError, RecursionError) as error:
            raise ConfigRefused(
                f"{self.path} does not parse ({error}), so Tango left it alone. Correct it, then try again."
            ) from None
        return settings

    @property
    def entry(self) -> Any:
        return self.settings.get(self.client.section, {}).get(ENTRY_NAME)

    @property
    def launch(self) -> Launch | None:
        try:
            return Launch.model_validate(self.entry)
        except ValueError:
            return None

    @property
    def name_is_taken(self) -> bool:
        """Whether the entry called "tango" is some other server."""
        if launch := self.launch:
            return not launch.is_tango
        return isinstance(self.entry, dict) and any("url" in key.lower() for key in self.entry)

    @property
    def mentions_tango(self) -> bool:
        """All that can be told of a file that does not parse."""
        return ENTRY_NAME in self.text

    @property
    def is_disabled(self) -> bool:
        entry = self.entry
        return isinstance(entry, dict) and (entry.get("disabled") is True or entry.get("enabled") is False)

    @property
    def content(self) -> bytes:
        return (codecs.BOM_UTF8 if self.has_byte_order_mark else b"") + self.text.encode()

    def with_entry(self, launch: Launch) -> Self:
        """Whatever the user added to the entry, such as a time-out or a variable, stays."""
        wanted = entry_for(self.client, launch)
        marked = self.has_byte_order_mark and self.client.reads_byte_order_mark and bool(self.text.strip())
        with self._editing():
            edited = replace(self, text=self._text_with(wanted), has_byte_order_mark=marked)
            written = self._checked(edited).launch
            if not written or written.own_part != launch:
                raise ValueError("the entry came out wrong")
        return edited

    def without_entry(self, inserted: str) -> Self:
        """`inserted` is the text that connecting added. If it is still there, exactly that goes."""
        if self.entry is None:
            return self
        if exact := self.before_insertion(inserted):
            return exact
        with self._editing():
            return self._emptied(self.client.syntax.remove(self.text, self._keys))

    def before_insertion(self, inserted: str) -> Self | None:
        if self.entry is not None:
            with suppress(ValueError):
                return self._emptied(self.text.replace(inserted, "", 1))
        return None

    def save(self, created: Path | None = None) -> Path | None:
        """Returns the backup. A file that Tango `created` is removed once nothing is left in it."""
        try:
            if self.on_disk is not None and not _is_writable(self.path):
                raise ConfigRefused(
                    f"{self.path} is read-only, so Tango left it alone. Make it writable, or edit it "
                    f"yourself with the help of `tango connect {self.client.name} --print`."
                )
            backup = files.back_up(self.client.name, self.path, self.on_disk) if self.on_disk else None
            if _content(self.path) != self.on_disk:
                raise ConfigRefused(f"{self.path} changed just now. Quit {self.client.title} and try again.")
            if created and not self.text and not files.is_linked(self.path):
                files.remove_created(self.path, created)
            else:
                files.replace_file(self.path, self.content)
        except OSError as error:
            advice = "Check its folder's permissions and the free space, then try again."
            if error.errno in (errno.EBUSY, errno.EXDEV):
                advice = (
                    "A file that is mounted by itself cannot be replaced whole, so mount its folder, or edit "
                    f"it with the help of `tango connect {self.client.name} --print`."
                )
            raise ConfigRefused(
                f"Tango could not change {self.path} ({error.strerror}) and left it as it was. {advice}"
            ) from None
        return backup

    @property
    def _keys(self) -> list[str]:
        return [self.client.section, ENTRY_NAME]

    def _text_with(self, wanted: dict[str, Any]) -> str:
        syntax, text = self.client.syntax, self.text
        if self.launch is None:
            return syntax.put(text, self._keys, wanted)
        for key, value in wanted.items():
            if key not in self.entry or (key != "env" and self.entry[key] != value):
                text = syntax.put(text, [*self._keys, key], value)
        folder = wanted.get("env", {}).get(DATA_DIR_VARIABLE)
        if "env" not in self.entry or self.launch.env.get(DATA_DIR_VARIABLE) == folder:
            return text
        variable = [*self._keys, "env", DATA_DIR_VARIABLE]
        return syntax.put(text, variable, folder) if folder else syntax.remove(text, variable)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        try:
            yield
        except ValueError:
            raise ConfigRefused(
                f"Tango cannot edit {self.path} without touching other settings, so it left it alone. "
                f"Edit it yourself with the help of `tango connect {self.client.name} --print`."
            ) from None

    def _emptied(self, text: str) -> Self:
        edited = self._checked(replace(self, text=text))
        if edited.entry is not None:
            raise ValueError("the entry is still there")
        return edited

    def _checked(self, edited: Self) -> Self:
        """Every edit is read back, so a slip in the editing can never reach the user's file."""
        with suppress(ConfigRefused):
            if edited._all_but_the_entry() == self._all_but_the_entry():
                return edited
        raise ValueError("other settings changed")

    def _all_but_the_entry(self) -> dict[str, Any]:
        servers = self.settings.get(self.client.section, {})
        others = {name: server for name, server in servers.items() if name != ENTRY_NAME}
        return self.settings | {self.client.section: others}


def entry_for(client: Client, launch: Launch) -> dict[str, Any]:
    entry = launch.model_dump(exclude_defaults=True)
    return entry | {key: value for key, value in client.required_fields.items() if key not in entry}


def _content(path: Path) -> bytes | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(found.st_mode) or found.st_size > MAX_CONFIG_MB * 1_000_000:
        raise ConfigRefused(f"{path} is not a file of under {MAX_CONFIG_MB} MB. Move it away and try again.")
    return path.read_bytes()


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & stat.S_IWUSR)
