"""What connecting takes and gives."""

from enum import StrEnum
from pathlib import Path

from pydantic import Field

from tango_core import TangoError
from tango_core.domain.replies import Model


class ConfigRefused(TangoError):
    """A client's file that Tango cannot change safely, and so leaves as it is."""


class DoesNotStart(TangoError):
    """A command that did not complete the MCP handshake."""


class ConnectOptions(Model):
    shop: str | None = None
    toolsets: str | None = None
    read_only: bool = False


class Launch(Model):
    """How a client starts Tango."""

    command: str
    args: list[str] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)

    @property
    def serve_options(self) -> list[str]:
        return self.args[self.args.index("serve") + 1 :] if "serve" in self.args else []


class Status(StrEnum):
    """Gravest first: a client with several files has the status of its worst."""

    UNREADABLE = "unreadable"
    ERASED = "erased"
    STALE = "stale"
    NAME_TAKEN = "name_taken"
    DISABLED = "disabled"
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
    launch: Launch | None = None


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
    launch: Launch | None = None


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
