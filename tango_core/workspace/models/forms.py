"""A form's definition, and the arguments and answers of the form tools."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from tango_core.domain.replies import Model, Reply, unless_none
from tango_core.workspace.models.common import (
    InSession,
    Json,
    JsonObject,
    Label,
    Part,
    Reference,
    Saving,
    Step,
    Stepped,
)

MAX_QUESTIONS = 200
AnswerType = Literal["text", "integer", "number", "boolean", "choice", "date", "order", "product", "products"]
Wording = Annotated[str, Field(min_length=1, max_length=1_000)]


class When(Part):
    question: str
    operator: Literal["equals", "not_equals", "in", "not_in", "greater_than", "less_than"] = "equals"
    value: Json


class Question(Part):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    id: str = Field(pattern=r"^\w{1,60}$")
    text: Wording
    type: AnswerType = "text"
    optional: bool = False
    options: list[Label] | None = Field(None, min_length=1, max_length=100)
    minimum: float | None = None
    maximum: float | None = None
    when: When | None = None


class FormDefinition(Part):
    description: Wording | None = None
    questions: list[Question] = Field(min_length=1, max_length=MAX_QUESTIONS)


class NewForm(Step):
    form_name: Label = Field(description="return_intake, supplier_setup, or another from form_about.")


class FormQuery(InSession):
    form_id: Reference


class Answering(Step, FormQuery):
    question_id: Label | None = None
    value: Json = Field(None, description="Of the question's type.")
    answers: JsonObject | None = Field(None, description="In place of those two: values by question id.")


class Skipping(Step, FormQuery):
    question_id: Label


class GoingBack(Step, FormQuery):
    question_id: Label | None = Field(None, description="Default: the one answered last.")


class SavingForm(Saving, FormQuery):
    pass


class Asked(Model):
    id: str
    text: str
    type: AnswerType
    optional: bool
    options: list[str] | None = unless_none()
    minimum: float | None = unless_none()
    maximum: float | None = unless_none()
    problem: str | None = unless_none("Why its earlier answer no longer holds.")


class FormStepped(Stepped):
    form_id: str
    form_name: str
    complete: bool
    next_questions: list[Asked]
    stale: list[str] = Field(description="Answered on a branch that is no longer taken.")


class ResolvedForm(Reply):
    form_id: str
    form_name: str
    answers: dict[str, Any]
    skipped: list[str]
    stale: list[str]
    effect: str | None = Field(description="What form_apply would do.")
