"""What the merchant has said about a shop's files, kept in the shop's folder by the header it was for."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from tango_core.shops import locations, servers
from tango_core.sources.files.options import Answers

_FILE = "answers.json"


def remembered_answers(shop: str) -> dict[str, Answers]:
    try:
        content = _path(shop).read_bytes()
        return TypeAdapter(dict[str, Answers]).validate_json(content)
    except (OSError, ValidationError):
        # Without them a file asks again.
        return {}


def remember_answers(shop: str, given: Mapping[str, Answers]) -> None:
    with locations.locked(_FILE):
        earlier = remembered_answers(shop)
        answers = earlier | {mark: earlier.get(mark, Answers()).updated(new) for mark, new in given.items()}
        if answers != earlier:
            content = TypeAdapter(dict[str, Answers]).dump_json(answers, indent=2, exclude_defaults=True)
            locations.write_whole(_path(shop), content)


def _path(shop: str) -> Path:
    """A shop that the environment names has no folder."""
    has_folder = shop != servers.shop_of_the_environment()
    return locations.shop_file(shop).with_name(_FILE) if has_folder else locations.data_dir() / _FILE
