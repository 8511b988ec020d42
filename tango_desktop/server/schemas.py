"""JSON schemas in the plain form that every client accepts: no `$ref` and, for arguments, no `anyOf`."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

Schema = dict[str, Any]
_FAR = {"maxLength": 50, "maxItems": 50} | dict.fromkeys(("minimum", "maximum", "exclusiveMaximum"), 10**6)


class _Untitled(GenerateJsonSchema):
    """Titles only repeat the names, and every character of a schema takes room in the model's context."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        return {key: value for key, value in described.items() if key not in ("title", "description")}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if (key, value) != ("default", None)}


class _Arguments(_Untitled):
    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def date_schema(self, schema: core_schema.DateSchema) -> JsonSchemaValue:
        # Gemini refuses `format: date`.
        return {"type": "string"}


def input_schema(model: type[BaseModel], with_every_limit: bool = False) -> Schema:
    """Limits that no real call comes near would take a tenth of the room. A refusal names them."""
    schema = _without_references(model.model_json_schema(schema_generator=_Arguments))
    return schema if with_every_limit else _without_far_limits(schema)


def _without_far_limits(schema: Schema) -> Schema:
    return {
        key: _without_far_limits(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if not (key in _FAR and isinstance(value, int | float) and abs(value) >= _FAR[key])
    }


def output_schema(model: type[BaseModel]) -> Schema:
    return _without_references(model.model_json_schema(schema_generator=_Untitled, mode="serialization"))


def _without_references(schema: Schema) -> Schema:
    definitions = schema.pop("$defs", {})

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(item) for item in part]
        if not isinstance(part, dict):
            return part
        named = definitions[part["$ref"].rpartition("/")[2]] if "$ref" in part else {}
        return {key: inlined(value) for key, value in (named | part).items() if key != "$ref"}

    return dict(inlined(schema))
