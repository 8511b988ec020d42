"""`--html`: a view with its reply, as a file to keep or send."""

from pathlib import Path

from pydantic import BaseModel

from tango_core.domain.replies import Query
from tango_desktop.display.terminal import say
from tango_desktop.new_file import new_file
from tango_desktop.server.masks import Masks
from tango_desktop.views.pages import saved_page


def save_view(path: Path, tool: str, query: Query, reply: BaseModel) -> None:
    """The file is made to be sent on, so it hides email addresses as a chat does."""
    masks = Masks()
    arguments = masks.in_reply(query).model_dump(mode="json", by_alias=True, exclude_none=True)
    page = saved_page(tool, arguments, masks.in_reply(reply).model_dump(mode="json"))
    with new_file(path) as file:
        file.write(page)
    say(f"Saved {path}. Open it in a web browser.")
