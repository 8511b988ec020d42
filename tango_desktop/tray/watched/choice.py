"""Which folder is watched, and for which shop."""

from pathlib import Path

from pydantic import ValidationError

from tango_core import BadRequest
from tango_core.domain.text import one_line
from tango_core.shops import registry
from tango_core.shops.imports import usual_target
from tango_core.shops.settings import DEMO, DamagedSettings, change_settings, read_settings
from tango_desktop.tray.message import Message
from tango_desktop.tray.watched.files import Files, files_in
from tango_desktop.tray.watched.record import Record, Watch, changing_record

_SETTING = "watchedFolder"


def chosen_watch() -> Watch | None:
    try:
        return Watch.model_validate((read_settings().model_extra or {}).get(_SETTING))
    except (ValidationError, DamagedSettings):
        return None


def start_watching(folder: Path, shop: str | None = None) -> Message:
    name = registry.spelling(shop) if shop else usual_target()
    if name == DEMO:
        raise BadRequest("The demo takes no imports. Name another shop with `--shop`.")
    watch = Watch(folder=folder.expanduser().resolve(), shop=name)
    present = _files_at_the_start(watch.folder)
    is_new = registry.find(name) is None
    with changing_record() as record:
        # Choosing the same folder again must not pass over files that are waiting.
        if not (record.watch and record.watch == chosen_watch() and record.watch.folder == watch.folder):
            begin(record, watch, present)
        elif record.watch != watch:
            record.withdraw(record.questions)
            record.watch, record.problem, record.latest = watch, None, None
        record.shop_is_new = is_new
        change_settings(**{_SETTING: watch.model_dump(mode="json")})
    return Message(
        f"Watching {watch.folder}",
        f"While the tray runs, it imports exports that plainly continue {'a new shop, ' if is_new else ''}"
        f"'{name}', and asks in its menu about other files. Files that were there before are left out.",
    )


def stop_watching() -> None:
    with changing_record() as record:
        change_settings(**{_SETTING: None})
        begin(record, None, {})


def begin(record: Record, watch: Watch | None, present: Files) -> None:
    """What is in the folder at the start is never imported: the folder may well be Downloads."""
    record.watch, record.handled, record.shop_is_new = watch, {}, False
    record.problem, record.latest, record.questions = None, None, []
    record.mark_handled(present)


def _files_at_the_start(folder: Path) -> Files:
    try:
        str(folder).encode()
        return files_in(folder)
    except UnicodeEncodeError:
        reason = "its name is not UTF-8"
    except OSError as error:
        reason = str(error.strerror)
    raise BadRequest(f"{one_line(str(folder))} cannot be watched ({reason}). Choose another folder.")
