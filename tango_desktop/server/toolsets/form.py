"""Forms, filled in a question at a time."""

from tango_core.workspace.models.common import Applied, Saved
from tango_core.workspace.models.forms import (
    Answering,
    FormQuery,
    FormStepped,
    GoingBack,
    NewForm,
    ResolvedForm,
    SavingForm,
    Skipping,
)
from tango_desktop.server.toolsets.middleware import tool, toolset

TOOLS = toolset(
    "form",
    ", and the forms. With `name`, all of a form's questions",
    tool(
        "form_init",
        "Start a form",
        "Start a form. Returns its `formId` and the questions to ask the user.",
        NewForm,
        FormStepped,
        "adds",
    ),
    tool(
        "form_answer",
        "Answer a form",
        "Give or change answers. Returns a new `formId`, the next questions and whether it is complete.",
        Answering,
        FormStepped,
        "adds",
    ),
    tool("form_skip", "Skip a question", "Pass over an optional question.", Skipping, FormStepped, "adds"),
    tool(
        "form_back",
        "Go back in a form",
        "Take an answer back, so that its question is asked again.",
        GoingBack,
        FormStepped,
        "adds",
    ),
    tool(
        "form_resolve",
        "Finish a form",
        "A complete form's answers, without the stale ones. It changes nothing.",
        FormQuery,
        ResolvedForm,
    ),
    tool(
        "form_apply",
        "Apply a form to the shop",
        "Store a complete supplier set-up as one undoable change. Confirm its `effect` with the user first.",
        FormQuery,
        Applied,
        "adds",
    ),
    tool(
        "form_save", "Save a form", "Keep a form and its answers under a name.", SavingForm, Saved, "removes"
    ),
)
