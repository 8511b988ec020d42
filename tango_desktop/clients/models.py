"""What connecting takes and gives."""

import shutil
from enum import StrEnum
from itertools import pairwise
from pathlib import Path, PureWindowsPath

from pydantic import ConfigDict, Field

from tango_core import TangoError
from tango_core.domain.replies import Model
from tango_core.shops import locations

DATA_DIR_VARIABLE = locations.DATA_DIR_VARIABLES[0]


class ConfigRefused(TangoError):
    """A client's file that Tango cannot change safely, and so leaves as it is."""


class DoesNotStart(TangoError):
    """A command that did not complete the MCP handshake."""


class ConnectOptions(Model):
    shop: str | None = None
    toolsets: str | None = None
    read_only: bool = False
    config_dir: str | None = None
    # A `tango serve --http` to use instead of this computer's shops.
    url: str | None = None

    @classmethod
    def of(cls, serve_options: list[str]) -> "ConnectOptions":
        words = [part for word in serve_options for part in word.split("=", int(word.startswith("--")))]
        following = dict(pairwise(words))
        return cls(
            shop=following.get("--shop"),
            toolsets=following.get("--toolsets"),
            read_only="--read-only" in words,
            config_dir=following.get("--config-dir"),
            url=following.get("--url"),
        )


class Launch(Model):
    """How a client starts Tango."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str
    args: list[str] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)

    @property
    def serve_options(self) -> list[str]:
        return self.args[self.args.index("serve") + 1 :] if "serve" in self.args else []

    @property
    def options(self) -> ConnectOptions:
        return ConnectOptions.of(self.serve_options)

    @property
    def shop(self) -> str | None:
        """The one shop it serves. None follows the active shop."""
        return self.options.shop

    @property
    def data_dir(self) -> Path:
        named = (self.env.get(variable, "").strip() for variable in locations.DATA_DIR_VARIABLES)
        return Path(next(filter(None, named), locations.default_data_dir())).expanduser()

    @property
    def is_tango(self) -> bool:
        """Generous with a command that cannot run, since replacing it costs the user no other server."""
        words = {PureWindowsPath(self.command).stem.lower(), *self.args}
        if words & {"tango", "tango_desktop"} or self.args[:1] == ["serve"]:
            return True
        return not self.args and not shutil.which(self.command)

    @property
    def own_part(self) -> "Launch":
        """Without the variables that the user added."""
        env = {name: value for name, value in self.env.items() if name == DATA_DIR_VARIABLE}
        return Launch(command=self.command, args=self.args, env=env)


class Status(StrEnum):
    """Gravest first: a client with several files has the status of its worst."""

    UNREADABLE = "unreadable"
    ERASED = "erased"
    STALE = "stale"
    NAME_TAKEN = "name_taken"
    DISABLED = "disabled"
    PARTLY_CONNECTED = "partly_connected"
    CONNECTED = "connected"
    NOT_CONNECTED = "not_connected"
    NOT_FOUND = "not_found"

    @property
    def in_words(self) -> str:
        return self.value.replace("_", " ")


class FileState(Model):
    path: Path
    status: Status
    problem: str = ""
    launch: Launch | None = Field(None, exclude=True)  # the user's variables can hold secrets


class ClientState(Model):
    name: str
    title: str
    status: Status
    problem: str = Field(description="What is wrong and how to mend it, or nothing.")
    needs_attention: bool = Field(description="Tango was connected, and the client can no longer start it.")
    files: list[FileState]

    @property
    def found(self) -> bool:
        return self.status is not Status.NOT_FOUND

    @property
    def connected(self) -> bool:
        return self.status is Status.CONNECTED


class ClientList(Model):
    clients: list[ClientState]


class FileChange(Model):
    path: Path
    changed: bool = False
    backup: Path | None = None
    problem: str = ""
    launch: Launch | None = Field(None, exclude=True)


class Outcome(Model):
    """What connecting or disconnecting one client came to."""

    client: str
    ok: bool
    message: str = Field(description="What happened, or what went wrong and how to mend it.")
    next_step: str = Field("", description="What the user must do before the client sees the change.")
    notes: list[str] = Field(default_factory=list)
    files: list[FileChange] = Field(default_factory=list)
    tool_count: int | None = Field(None, description="Tools listed in the handshake.")

    @property
    def changed(self) -> bool:
        return any(file.changed for file in self.files)


class OutcomeList(Model):
    clients: list[Outcome]
