"""Editing JSON, with or without comments, by splicing the text at token positions."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tango_desktop.clients.syntax import line_break, nested

# json-five's tokenizer never returns on an unclosed comment above a few dozen lines. This one is linear.
_TOKEN = re.compile(
    r"""(?P<comment> //[^\r\n]* | /\*.*?\*/ )
      | /\*.*                       # an unclosed comment, which json.loads goes on to refuse
      | "(?: [^"\\] | \\. )*+ "?    # a string
      | [\w.+-]+                    # a number, true, false or null
      | \S""",
    re.DOTALL | re.VERBOSE,
)
_COMMENT = "comment"
_DEPTH = {"{": 1, "[": 1, "}": -1, "]": -1}
_TO_END_OF_LINE = re.compile(r"(?:[ \t]|/\*(?:(?!\*/).)*\*/)*(?://[^\r\n]*)?(?=\r?\n)")


class Token(NamedTuple):
    kind: str  # its first character, or _COMMENT
    start: int
    end: int


class Member(NamedTuple):
    name: str
    key: Token
    value: list[Token]
    comma: Token | None


@dataclass(frozen=True)
class Json:
    comments: bool = False
    trailing_commas: bool = False

    def parse(self, text: str) -> dict[str, Any]:
        plain = self._without_extras(text) if self.comments else text
        settings = json.loads(plain, parse_constant=_refuse) if plain.strip() else {}
        if not isinstance(settings, dict):
            raise ValueError("it does not start with {")
        return settings

    def put(self, text: str, keys: Sequence[str], value: Any) -> str:
        tokens = _code(text)
        if not tokens:
            gap = "\n" if text and not text.endswith("\n") else ""
            document = json.dumps(nested(keys, value), indent=2, ensure_ascii=False)
            return text + f"{gap}{document}\n".replace("\n", line_break(text))
        for depth, key in enumerate(keys):
            members = list(_members(text, tokens))
            member = _last_named(members, key)
            if member is None:
                return _insert(text, tokens, members, key, nested(keys[depth + 1 :], value))
            tokens = member.value
        start, end = tokens[0].start, tokens[-1].end
        return text[:start] + _written(value, text, _margin(text, start)) + text[end:]

    def remove(self, text: str, keys: Sequence[str]) -> str:
        tokens = _code(text)
        for key in keys:
            members = list(_members(text, tokens))
            member = _last_named(members, key)
            if member is None:
                return text
            tokens = member.value
        assert member is not None
        # An earlier member of the same name would now come into force, so it goes too.
        return self.remove(_cut(text, members, member), keys)

    def _without_extras(self, text: str) -> str:
        """Blanks comments and trailing commas, so that an error's line and column are the file's own."""
        tokens = _tokens(text)
        extras = [token for token in tokens if token.kind == _COMMENT]
        if self.trailing_commas:
            code = [token for token in tokens if token.kind != _COMMENT]
            extras += [
                token
                for before, token, after in zip(code, code[1:], code[2:], strict=False)
                if token.kind == "," and _DEPTH.get(after.kind) == -1 and _DEPTH.get(before.kind) != 1
            ]
        characters = list(text)
        for _, start, end in extras:
            characters[start:end] = re.sub(r"[^\n]", " ", text[start:end])
        return "".join(characters)


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _tokens(text: str) -> list[Token]:
    return [Token(found.lastgroup or text[found.start()], *found.span()) for found in _TOKEN.finditer(text)]


def _code(text: str) -> list[Token]:
    return [token for token in _tokens(text) if token.kind != _COMMENT]


def _members(text: str, tokens: list[Token]) -> Iterator[Member]:
    """The members of the object that `tokens` spell, from its { to its }."""
    depth, first = 0, 1
    for index, token in enumerate(tokens):
        depth += _DEPTH.get(token.kind, 0)
        is_comma = token.kind == ","
        if depth == (1 if is_comma else 0) and index > first:
            key = tokens[first]
            name = json.loads(text[key.start : key.end])
            yield Member(name, key, tokens[first + 2 : index], token if is_comma else None)
            first = index + 1


def _last_named(members: list[Member], name: str) -> Member | None:
    return next((member for member in reversed(members) if member.name == name), None)


def _insert(text: str, tokens: list[Token], members: list[Member], key: str, value: Any) -> str:
    """As the first member, where no existing line needs a new comma."""
    brace, newline = tokens[0], line_break(text)
    outer = _margin(text, brace.start)
    rest_of_line = _TO_END_OF_LINE.match(text, brace.end)
    at = rest_of_line.end() if rest_of_line else brace.end
    if members and not rest_of_line:
        return text[:at] + json.dumps({key: value}, ensure_ascii=False)[1:-1] + "," + text[at:]
    margin = _margin(text, members[0].key.start) if members else outer + _indent(text)
    ending = "," if members else "" if rest_of_line else newline + outer
    return (
        f"{text[:at]}{newline}{margin}{json.dumps(key)}: {_written(value, text, margin)}{ending}{text[at:]}"
    )


def _cut(text: str, members: list[Member], member: Member) -> str:
    """Takes out a member, one comma, and its line if nothing else is on it. Comments around it stay."""
    start, end = member.key.start, member.value[-1].end
    head, tail = text[:start], text[end:]
    if member.comma:
        tail = text[end : member.comma.start] + text[member.comma.end :]
    elif len(members) > 1 and (comma := members[-2].comma):
        head = text[: comma.start] + text[comma.end : start]
    above = head.rstrip(" \t")
    if above.endswith("\n") and re.match(r"[ \t]*\r?\n", tail):
        return above[:-1].removesuffix("\r") + tail.lstrip(" \t")
    return head + tail


def _written(value: Any, text: str, margin: str) -> str:
    lines = json.dumps(value, indent=_indent(text), ensure_ascii=False)
    return lines.replace("\n", line_break(text) + margin)


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line.removesuffix(line.lstrip(" \t"))


def _indent(text: str) -> str:
    first = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return first[1] if first else "  "
