"""Checks a call's arguments, and says how to fix those that are wrong."""

from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tango_core import BadRequest
from tango_core.domain.advice import argument
from tango_core.domain.replies import Query
from tango_core.domain.text import clip

_MOST_FAULTS = 5
AnyQuery = TypeVar("AnyQuery", bound=Query)


def checked(model: type[AnyQuery], arguments: dict[str, Any]) -> AnyQuery:
    try:
        return model.model_validate(arguments, strict=True, by_name=False)
    except ValidationError as error:
        names = [field.alias or name for name, field in model.model_fields.items()]
        faults = error.errors()[:_MOST_FAULTS]
        sentences = [_explained(fault, names) for fault in faults]
        if any(fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1 for fault in faults):
            sentences.append(f"This tool takes {', '.join(names) or 'no arguments'}.")
        raise BadRequest(" ".join(sentences)) from None


def _explained(fault: ErrorDetails, names: list[str]) -> str:
    place = clip(".".join(map(str, fault["loc"])), 60)
    named = argument(place)
    match fault["type"]:
        case "extra_forbidden":
            alike = get_close_matches(place, names, 1) if len(fault["loc"]) == 1 else []
            return f"Unknown argument `{place}`." + "".join(f" Did you mean `{name}`?" for name in alike)
        case "missing":
            return f"{named} is required and cannot be blank."
        case "value_error":
            return f"{named} {fault['ctx']['error']}."
        case "model_type":
            return f"{named} should be an object."
        case "date_type":
            return f"{named} should be text written YYYY-MM-DD."
    return f"{named}: {fault['msg']}."
