"""The steps that fill in a form, and its result."""

from typing import Any

from tango_core.domain.errors import BadRequest
from tango_core.domain.pages import ROW_BUDGET
from tango_core.domain.text import clip, counted, some_of
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import plain_name
from tango_core.workspace.documents import length, with_members_cut
from tango_core.workspace.draft_changes import Ready
from tango_core.workspace.forms import supplier_setup
from tango_core.workspace.forms.answers import answer_to
from tango_core.workspace.forms.definition import questions_of
from tango_core.workspace.forms.progress import Progress
from tango_core.workspace.models.forms import (
    Answering,
    FormQuery,
    FormStepped,
    GoingBack,
    NewForm,
    Question,
    ResolvedForm,
    Skipping,
)
from tango_core.workspace.revisions import Kind, State, Version, short_id

_QUESTIONS_BUDGET = 8_000
_ANSWERS_BUDGET = ROW_BUDGET - 4_000


def _apply(state: State, step: dict[str, Any]) -> None:
    """The answers stay in the order they were given in."""
    for name in (*step.get("back", ()), *step.get("answers", ())):
        state["answers"].pop(name, None)
    state["answers"].update(step.get("answers", {}))


FORM = Kind("form", "frm", _apply)


def start_form(call: CallContext, query: NewForm) -> FormStepped:
    state = {"form": plain_name(query.form_name), "draft": short_id("new"), "answers": {}}
    progress = Progress(call, state)
    return _stepped(call, call.start(FORM, state, f"New {state['form']}", query.alias), progress)


def answer_form(call: CallContext, query: Answering) -> FormStepped:
    if bool(query.question_id) == bool(query.answers) or (query.answers and query.value is not None):
        raise BadRequest("Give `question_id` and `value`, or else `answers`.")
    parent = call.revisions.open(FORM, query.form_id)
    questions = questions_of(call.config, parent.state["form"])
    answers = {}
    for name, value in (query.answers or {query.question_id or "": query.value}).items():
        question = _question(questions, name)
        if value is None:
            raise BadRequest(f"Give `{question.id}` a value. `form_skip` passes over an optional question.")
        answers[question.id] = answer_to(call, question, value)
    return _step(call, parent, answers, f"Answered {some_of(answers)}", query.alias)


def skip_question(call: CallContext, query: Skipping) -> FormStepped:
    parent = call.revisions.open(FORM, query.form_id)
    question = _question(questions_of(call.config, parent.state["form"]), query.question_id)
    if not question.optional:
        raise BadRequest(f"`{question.id}` is required, so it cannot be skipped.")
    return _step(call, parent, {question.id: None}, f"Skipped {question.id}", query.alias)


def go_back(call: CallContext, query: GoingBack) -> FormStepped:
    parent = call.revisions.open(FORM, query.form_id)
    progress, answered = Progress(call, parent.state), parent.state["answers"]
    names = [name for name in answered if name in progress.taken][-1:]
    if query.question_id:
        names = [_question(progress.questions, query.question_id).id]
    if not names or names[0] not in answered:
        raise BadRequest("There is no such answer to take back.")
    version = call.revisions.step(parent, {"back": names}, f"Went back to {names[0]}", query.alias)
    return _stepped(call, version, Progress(call, version.state))


def resolve_form(call: CallContext, query: FormQuery) -> ResolvedForm:
    version, progress = _complete(call, query)
    answers, notes, effect = progress.answers, progress.notes, None
    if version.state["form"] == supplier_setup.NAME:
        effect, _, remarks = supplier_setup.APPLIER.plan(call.snapshot, answers)
        notes += remarks
    if call.snapshot.paged and length(answers) > _ANSWERS_BUDGET:
        answers = with_members_cut(answers, _ANSWERS_BUDGET)
        notes.append("The answers are too long for one reply, so the longest are cut.")
    return ResolvedForm(
        **call.snapshot.header(notes),
        form_id=version.id,
        form_name=version.state["form"],
        answers=answers,
        skipped=progress.skipped,
        stale=progress.stale,
        effect=effect,
    )


def ready_form(call: CallContext, query: FormQuery) -> Ready:
    version, progress = _complete(call, query)
    if version.state["form"] != supplier_setup.NAME:
        raise BadRequest(f"Only {supplier_setup.NAME} changes the shop. `form_save` keeps any other form.")
    return Ready(version, supplier_setup.APPLIER, progress.answers, call.snapshot.readings)


def _complete(call: CallContext, query: FormQuery) -> tuple[Version, Progress]:
    version = call.revisions.open(FORM, query.form_id)
    progress = Progress(call, version.state)
    if progress.open:
        problem = next((f" {each.problem}" for each in progress.open if each.problem), "")
        raise BadRequest(
            f"It is not complete. Answer or skip: {some_of(each.id for each in progress.open)}.{problem}"
        )
    return version, progress


def _step(
    call: CallContext, parent: Version, answers: dict[str, Any], summary: str, alias: str | None
) -> FormStepped:
    """An error takes the step back."""
    version = call.revisions.step(parent, {"answers": answers}, summary, alias)
    progress = Progress(call, version.state)
    for asked in progress.open:
        if asked.id in answers:
            raise BadRequest(asked.problem)
    for name in answers:
        if name not in progress.taken and (when := progress.questions[name].when):
            raise BadRequest(f"`{name}` is not asked now. That depends on the answer to `{when.question}`.")
    return _stepped(call, version, progress)


def _stepped(call: CallContext, version: Version, progress: Progress) -> FormStepped:
    shown = call.snapshot.fitting(progress.open, _QUESTIONS_BUDGET)
    more = len(progress.open) - len(shown)
    return FormStepped(
        **call.stepped(
            version, *progress.notes, *[f"Open after these: {counted(more, 'question')}."] * bool(more)
        ),
        form_id=version.id,
        form_name=version.state["form"],
        complete=not progress.open,
        next_questions=shown,
        stale=progress.stale,
    )


def _question(questions: dict[str, Question], name: str) -> Question:
    if name not in questions:
        raise BadRequest(f"The form has no question '{clip(name, 60)}'. It has: {some_of(questions, 30)}.")
    return questions[name]
