"""`tango ask`."""

import json
import sys
from contextlib import AbstractContextManager, redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tango_core import BadRequest, TangoError
from tango_core.domain.text import clip, one_line
from tango_core.shops import registry
from tango_desktop.cli.options import AsJson, ReadOnly, ServerUrl, ShopName, Toolsets
from tango_desktop.cli.remote import chosen_server, token_to_use
from tango_desktop.display.terminal import print_json, print_notes, say, warn
from tango_desktop.server.toolsets import choose_toolsets

if TYPE_CHECKING:
    from tango_desktop.assistant.connection import Connection
    from tango_desktop.assistant.models import Step

_SHOWN_CHARACTERS = 300


def ask(
    question: Annotated[str, typer.Argument(help='In quotes, such as "why is order #1042 stuck?".')],
    shop: ShopName = None,
    toolsets: Toolsets = None,
    read_only: ReadOnly = False,
    url: ServerUrl = None,
    endpoint: Annotated[
        str | None,
        typer.Option(metavar="URL", help="An OpenAI-compatible address, such as http://localhost:11434/v1."),
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="A model that can call tools.")] = None,
    save: Annotated[bool, typer.Option("--save", help="Remember the endpoint and the model.")] = False,
    as_json: AsJson = False,
) -> None:
    """Have a model on Groq, Ollama, llama.cpp or the like answer a question with Tango's tools."""
    from tango_desktop.assistant.endpoint import choose_endpoint, save_endpoint

    # Bytes that the terminal's encoding lacks cannot be sent as JSON.
    if not (question := question.encode(errors="replace").decode().strip()):
        raise BadRequest('Give a question, such as `tango ask "what sold best last month?"`.')
    chosen = choose_endpoint(endpoint, model)
    shop, connection = _connection(url, shop, toolsets, read_only)
    if save:
        save_endpoint(chosen)
        warn("Saved the endpoint and the model.")

    from tango_desktop.assistant.chat import chatting
    from tango_desktop.assistant.conversation import Conversation
    from tango_desktop.assistant.guards import Guard

    place = f"{chosen.host}, on this machine" if chosen.is_local else chosen.host
    warn(f"Your question and what the model reads from '{shop}' go to {place}.")
    guard = Guard(question, _confirm if sys.stdin.isatty() and sys.stderr.isatty() else None)
    with (
        chatting(chosen, _waiting) as chat,
        connection as tango,
        redirect_stdout(sys.stderr if as_json else sys.stdout),
    ):
        transcript = Conversation(chat, tango, guard, _show).run(shop)

    if as_json:
        print_json(transcript)
    elif transcript.answer:
        say(f"\n{transcript.answer}")
        print_notes(transcript.notes)
    if not transcript.answer:
        raise TangoError(
            f"The model gave no answer in {transcript.rounds} rounds, the limit, "
            "so ask a narrower question, or try another `--model`."
        )


def _connection(
    url: str | None, shop: str | None, toolsets: str | None, read_only: bool
) -> tuple[str, AbstractContextManager["Connection"]]:
    """The shop's name or the server's address, and a connection to it that is not yet open."""
    from tango_desktop.assistant.connection import connected, connected_to

    if url is not None:
        url = chosen_server(url, shop, toolsets, read_only)
        return url, connected_to(url, token_to_use(url))
    # Named, so that switching shops elsewhere cannot move a conversation.
    shop = registry.resolve(shop)
    options = ["--shop", shop, "--toolsets", ",".join(choose_toolsets(toolsets))]
    return shop, connected([*options, "--read-only"] if read_only else options)


def _show(step: "Step") -> None:
    say(f"> {step.tool} {_shortened(step.arguments)}", "  ")
    say(f"  {'' if step.outcome == 'ok' else step.outcome + ': '}{_shortened(step.result)}")
    sys.stdout.flush()


def _shortened(value: dict[str, Any] | str) -> str:
    if isinstance(value, dict):
        # Every reply starts with these, and they would fill the line.
        own = {name: inner for name, inner in value.items() if name not in ("shop", "currency", "asOf")}
        value = json.dumps(dict(sorted(own.items(), key=lambda item: item[0] == "notes")), ensure_ascii=False)
    return clip(one_line(value), _SHOWN_CHARACTERS)


def _confirm(tool: str, arguments: dict[str, Any]) -> bool:
    # Never shortened: the yes covers all of it.
    warn(f"The model wants to make a change: {tool} {json.dumps(arguments, ensure_ascii=False)}")
    return typer.confirm("Allow it?", err=True)


def _waiting(status: int, seconds: float) -> None:
    warn(f"The endpoint is busy (HTTP {status}). Trying again in {seconds:.0f} s.")
