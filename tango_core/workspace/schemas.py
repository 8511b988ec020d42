"""The JSON Schemas that objects and events are checked against."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from jsonpointer import JsonPointer, resolve_pointer
from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import extend, validator_for
from referencing import Registry

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip
from tango_core.workspace.config import BadConfig, Config, read_json
from tango_core.workspace.models.common import Fault


class Schema:
    def __init__(self, file: Path) -> None:
        self.definition = definition = read_json(file)
        if not isinstance(definition, dict) or definition.get("type", "object") != "object":
            raise BadConfig(file, "type", "the schema must describe an object")
        kind = validator_for({"$schema": str(definition.get("$schema"))}, default=Draft202012Validator)
        try:
            kind.check_schema(definition)
        except SchemaError as error:
            raise BadConfig(file, ".".join(map(str, error.absolute_path)), error.message) from None
        for key, target in _references(definition):
            if _nowhere(definition, target):
                raise BadConfig(file, key, "it must point into this file, like #/$defs/line")
        exact: Any = extend(kind, {"multipleOf": _multiple_of})  # type: ignore[no-untyped-call]
        # With an empty registry, nothing is ever fetched.
        self._validator: Validator = exact(definition, registry=Registry(), format_checker=FormatChecker())

    @property
    def description(self) -> str:
        return str(self.definition.get("description") or self.definition.get("title") or "")

    def with_defaults(self, value: Any, part: Any = None) -> Any:
        """Follows `properties` and `items`, also through a `$ref`."""
        part = self.definition if part is None else part
        if isinstance(part, dict) and isinstance(target := part.get("$ref"), str):
            named = resolve_pointer(self.definition, target[1:])
            part = (named if isinstance(named, dict) else {}) | part
        if isinstance(value, list) and isinstance(part, dict):
            return [self.with_defaults(each, part.get("items", {})) for each in value]
        if not (isinstance(value, dict) and isinstance(part, dict)):
            return value
        members = {name: each for name, each in part.get("properties", {}).items() if isinstance(each, dict)}
        defaults = {
            name: each["default"] for name, each in members.items() if "default" in each and name not in value
        }
        return {
            name: self.with_defaults(each, members.get(name, {})) for name, each in value.items()
        } | defaults

    def faults(self, value: Any) -> list[Fault]:
        try:
            errors = list(self._validator.iter_errors(value))
        except RecursionError:
            raise BadRequest("The schema refers to itself without end. Correct its `$ref`.") from None
        return [
            Fault(
                path=clip(JsonPointer.from_parts(error.absolute_path).path, 200),
                message=_worded(error.message),
            )
            for error in errors
        ]


def schema_named(config: Config, name: str) -> Schema:
    file = config.file("schemas", name)
    return _checked(file, repr(read_json(file)))


@lru_cache(maxsize=64)
def _checked(file: Path, _content: str) -> Schema:
    """Checking a schema takes longer than the rest of a step."""
    return Schema(file)


def _multiple_of(validator: Validator, step: float, value: Any, _schema: Any) -> Iterator[ValidationError]:
    """As written. In binary, 19.99 is no multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")


def _worded(message: str) -> str:
    """It starts with the whole value, and ends with what is wrong."""
    return message if len(message) <= 200 else f"{clip(message, 80)} {message[-120:]}"


def _references(part: Any, path: str = "") -> Iterator[tuple[str, str]]:
    inner = part.items() if isinstance(part, dict) else enumerate(part) if isinstance(part, list) else ()
    for key, value in inner:
        if key in ("$ref", "$dynamicRef") and isinstance(value, str):
            yield f"{path}{key}", value
        else:
            yield from _references(value, f"{path}{key}.")


def _nowhere(definition: Any, target: str) -> bool:
    is_pointer = target == "#" or target.startswith("#/")
    return not is_pointer or not isinstance(resolve_pointer(definition, target[1:], None), dict | bool)
