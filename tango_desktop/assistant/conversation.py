"""The rounds between the model and Tango's tools."""

from collections.abc import Callable
from difflib import get_close_matches

from tango_core.domain.text import clip
from tango_desktop.assistant.chat import Chat
from tango_desktop.assistant.connection import Connection
from tango_desktop.assistant.faults import EndpointFault, UnreadableCall
from tango_desktop.assistant.guards import Guard
from tango_desktop.assistant.models import Outcome, Step, Transcript
from tango_desktop.assistant.request_size import for_model, offered
from tango_desktop.assistant.wire import Choice, Json, Message, compact

MAX_ROUNDS = 10
# A small model can repeat one call until its context is full.
MAX_CALLS_PER_ROUND = 8
_PROMPT = (
    "Answer the merchant's question briefly, in plain text, from Tango's tools. Never guess a figure. "
    "Escalate only a stuck order that the question names. Change nothing else unless asked. "
)


class Conversation:
    def __init__(self, chat: Chat, tango: Connection, guard: Guard, show: Callable[[Step], None]) -> None:
        self._chat, self._tango, self._guard, self._show = chat, tango, guard, show
        self._steps: list[Step] = []
        self._messages: list[Json] = [
            {"role": "system", "content": _PROMPT + tango.instructions},
            {"role": "user", "content": guard.question},
        ]

    def run(self, shop: str) -> Transcript:
        """Its `answer` is None if the rounds ran out."""
        tools = [offered(tool) for tool in self._tango.tools.values()]
        rounds, last = 0, None
        while not last and rounds < MAX_ROUNDS:
            rounds += 1
            last = self._round(tools)
        return Transcript(
            shop=shop,
            host=self._chat.endpoint.host,
            model=self._chat.endpoint.model,
            question=self._guard.question,
            rounds=rounds,
            calls=self._steps,
            answer=last.message.content.strip() if last else None,
            notes=self._notes(last) if last else [],
        )

    def _round(self, tools: list[Json]) -> Choice | None:
        try:
            choice = self._chat.complete(self._messages, tools)
        except UnreadableCall as error:
            text = f"The tool call was not valid ({error}). Call a listed tool with JSON arguments."
            self._record(Step(tool="unreadable", arguments="", outcome="error", result=text))
            self._messages.append({"role": "user", "content": f"Error: {text}"})
            return None
        if choice.message.tool_calls:
            self._run_calls(choice.message)
            return None
        if not choice.message.content.strip():
            raise EndpointFault("The model's reply was empty, so ask again, or try another `--model`.")
        return choice

    def _run_calls(self, message: Message) -> None:
        calls: list[Json] = []
        self._messages.append({"role": "assistant", "content": message.content, "tool_calls": calls})
        for call in message.tool_calls[:MAX_CALLS_PER_ROUND]:
            name, arguments = clip(str(call.function.name or "unnamed"), 64), call.function.read_arguments()
            outcome, result = self._attempt(name, arguments)
            self._record(Step(tool=name, arguments=arguments, outcome=outcome, result=result))
            # The server gives ids, so the model could not mend a missing or repeated one.
            usable = call.id and isinstance(call.id, str) and all(call.id != other["id"] for other in calls)
            call_id = call.id if usable else f"call{len(self._steps):05}"
            # Servers parse the history too, and would refuse all of it for one broken call.
            function = {"name": name, "arguments": compact(arguments if isinstance(arguments, dict) else {})}
            calls.append({"id": call_id, "type": "function", "function": function})
            content = for_model(result) if isinstance(result, dict) else f"Error: {result}"
            self._messages.append({"role": "tool", "tool_call_id": call_id, "content": content})
        if len(message.tool_calls) > MAX_CALLS_PER_ROUND:
            self._messages[-1]["content"] += f"\nOnly the first {MAX_CALLS_PER_ROUND} calls of a reply run."

    def _attempt(self, name: str, arguments: Json | str) -> tuple[Outcome, Json | str]:
        tools = self._tango.tools
        if name not in tools:
            alike = get_close_matches(name, tools, 3) or tools
            return "error", f"There is no tool `{name}`. Try one of: {', '.join(alike)}."
        if isinstance(arguments, str):
            return "error", f"The arguments must be one JSON object, not: {clip(arguments, 200)}"
        if objection := self._guard.objection(tools[name], arguments):
            return "refused", objection
        result = self._tango.call(name, arguments)
        return "ok" if isinstance(result, dict) else "error", result

    def _record(self, step: Step) -> None:
        self._steps.append(step)
        self._show(step)

    def _notes(self, last: Choice) -> list[str]:
        notes = []
        if not any(step.outcome == "ok" for step in self._steps):
            notes.append(
                "No tool gave the model any data, so this answer is not from your shop's figures. "
                "The model, or its server, may not support tools."
            )
        # A model may claim a change that it was refused.
        if refused := sorted({step.tool for step in self._steps if step.outcome == "refused"}):
            notes.append(f"Refused calls changed nothing: {', '.join(refused)}.")
        if last.finish_reason == "length":
            notes.append("The model reached its token limit, so the answer is cut short.")
        return notes
