"""The config folder: settings, and the user's own tables, schemas and forms. Each call reads it afresh."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from tango_core.domain.errors import BadRequest, TangoError
from tango_core.domain.text import clip, one_line, some_of
from tango_core.workspace.settings import Settings

BUILT_IN = Path(__file__).parent / "builtin"
MAX_FILE_BYTES = 100_000
Section = Literal["tables", "schemas", "forms"]
Parsed = TypeVar("Parsed", bound=BaseModel)


class BadConfig(TangoError):
    """Names the file within the folder, since a reply holds no path."""

    def __init__(self, file: Path, key: str, fault: str) -> None:
        shown = file.name if file.name == "settings.json" else f"{file.parent.name}/{file.name}"
        place = f", at `{clip(key, 100)}`" if key else ""
        super().__init__(one_line(f"In the config file {shown}{place}: {clip(fault, 400).rstrip('.')}."))


def plain_name(text: str) -> str:
    """Lets "Purchase order" stand for `purchase_order`."""
    return "_".join(one_line(text).casefold().replace("-", " ").replace("_", " ").split())


class Config:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    @cached_property
    def settings(self) -> Settings:
        file = self._folder and self._folder / "settings.json"
        return parse(file, Settings) if file and file.exists() else Settings()

    def names(self, section: Section, suffixes: tuple[str, ...] = (".json",)) -> dict[str, list[Path]]:
        """Each with its files: the built-in one first, then by the order of `suffixes`."""
        found = {file.stem: [file] for file in sorted((BUILT_IN / section).glob("*.json"))}
        listed = sorted((self._folder / section).glob("[!.]*")) if self._folder else []
        for file in (file for suffix in suffixes for file in listed if file.suffix.lower() == suffix):
            found.setdefault(plain_name(file.stem), []).append(file)
        return found

    def file(self, section: Section, name: str, suffixes: tuple[str, ...] = (".json",)) -> Path:
        """A JSON file may share its name with the table that it registers. Other namesakes are a mistake."""
        found = self.names(section, suffixes)
        if (name := plain_name(name)) not in found:
            raise BadRequest(f"There is no {section[:-1]} '{name}'. Choose from: {some_of(found, 20)}.")
        first, *others = found[name]
        for other in others:
            if first.is_relative_to(BUILT_IN):
                raise BadConfig(other, "", f"`{name}` is built in, so give the file another name")
            if first.suffix.lower() != ".json" or other.suffix.lower() == ".json":
                raise BadConfig(other, "", f"{first.name} is called `{name}` too, so rename one of them")
        return first


def read_json(file: Path) -> Any:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise BadConfig(file, "", f"it is over {MAX_FILE_BYTES:,} bytes")
        return json.loads(file.read_bytes())
    except OSError as error:
        raise BadConfig(file, "", f"it cannot be read ({error.strerror})") from None
    except (ValueError, RecursionError) as error:
        raise BadConfig(file, "", f"it is not JSON. {error}") from None


def parse(file: Path, model: type[Parsed]) -> Parsed:
    try:
        return model.model_validate(read_json(file))
    except ValidationError as error:
        fault = error.errors()[0]
        said = {"extra_forbidden": "there is no such key", "model_type": "it should be an object"}
        message = said.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        raise BadConfig(file, ".".join(map(str, fault["loc"])), message) from None
