"""Replies of /chat/completions, read leniently: servers differ, and small models make mistakes."""

import json
from typing import Any

from pydantic import BaseModel, Field, field_validator
from pydantic_core import from_json

Json = dict[str, Any]


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Function(BaseModel):
    name: Any = None
    arguments: Any = None

    def read_arguments(self) -> Json | str:
        """An object, or else the text as it came."""
        given = self.arguments
        # Some servers send an object in place of its text, and nothing for a tool without arguments.
        text = "" if given is None else given if isinstance(given, str) else compact(given)
        try:
            parsed = from_json(text.strip() or "{}", allow_inf_nan=False)
        except ValueError:
            return text
        return parsed if isinstance(parsed, dict) else text


class ToolCall(BaseModel):
    id: Any = None
    function: Function = Function()

    @field_validator("function", mode="before")
    @classmethod
    def _or_nameless(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {}


class Message(BaseModel):
    content: str = ""
    tool_calls: list[ToolCall] = []

    @field_validator("content", mode="before")
    @classmethod
    def _as_text(cls, given: Any) -> Any:
        if isinstance(given, list):
            return "".join(str(part.get("text") or "") for part in given if isinstance(part, dict))
        return given or ""

    @field_validator("tool_calls", mode="before")
    @classmethod
    def _as_objects(cls, given: Any) -> Any:
        calls = given if isinstance(given, list) else [given] if given else []
        return [call if isinstance(call, dict) else {} for call in calls]


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
