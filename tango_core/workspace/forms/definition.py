"""Reads a form's file, and checks that its questions fit together."""

from pathlib import Path

from tango_core.domain.errors import BadRequest
from tango_core.workspace.config import BadConfig, Config, parse
from tango_core.workspace.forms.answers import OF_THE_SHOP, plain_answer
from tango_core.workspace.models.forms import FormDefinition, Question, When


def form_named(config: Config, name: str) -> FormDefinition:
    file = config.file("forms", name)
    form = parse(file, FormDefinition)
    earlier: dict[str, Question] = {}
    for number, question in enumerate(form.questions):
        key = f"questions.{number}"
        if question.id in earlier:
            raise BadConfig(file, f"{key}.id", f"an earlier question is called `{question.id}` too")
        if (question.type == "choice") != bool(question.options):
            raise BadConfig(
                file, f"{key}.options", "a question has options if, and only if, its type is choice"
            )
        if (
            question.minimum is not None
            and question.maximum is not None
            and question.minimum > question.maximum
        ):
            raise BadConfig(file, f"{key}.minimum", "it is above `maximum`")
        if question.when:
            _settle(file, f"{key}.when", question.when, earlier)
        earlier[question.id] = question
    return form


def questions_of(config: Config, name: str) -> dict[str, Question]:
    return {each.id: each for each in form_named(config, name).questions}


def _settle(file: Path, key: str, when: When, earlier: dict[str, Question]) -> None:
    """Makes the condition's value a list of answers. One that no answer can equal is a mistake."""
    if (asked := earlier.get(when.question)) is None or asked.type in OF_THE_SHOP:
        raise BadConfig(
            file,
            f"{key}.question",
            "it must be the id of an earlier question that is not about orders or products",
        )
    if when.operator.endswith("_than") and asked.type not in ("integer", "number", "date"):
        raise BadConfig(file, f"{key}.operator", f"`{asked.id}` is no number or date")
    if isinstance(when.value, list) != when.operator.endswith("in"):
        raise BadConfig(file, f"{key}.value", "`in` and `not_in` take a list, and the others one value")
    unbounded = asked.model_copy(update={"minimum": None, "maximum": None})
    try:
        when.value = [
            plain_answer(unbounded, each)
            for each in (when.value if isinstance(when.value, list) else [when.value])
        ]
    except BadRequest as error:
        raise BadConfig(file, f"{key}.value", str(error)) from None
