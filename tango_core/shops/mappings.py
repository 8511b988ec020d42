"""The columns that the merchant has named with `--map`, remembered by the header they were for."""

from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from tango_core.shops import locations

_FILE = "mappings.json"
Mappings = dict[str, dict[str, str]]
# By header, its mapping before an import and after it.
Changes = Mapping[str, tuple[dict[str, str], dict[str, str]]]


def remembered_mappings() -> Mappings:
    try:
        return TypeAdapter(Mappings).validate_json((locations.data_dir() / _FILE).read_bytes())
    except (OSError, ValidationError):
        # Without them a file is refused, or read by its own header, and the summary shows which.
        return {}


def remember_mappings(learned: Mappings) -> None:
    if learned:
        with locations.locked(_FILE):
            _write(remembered_mappings() | learned)


def changed_mappings(remembered: Mapping[str, Mapping[str, str]], learned: Mappings) -> Changes:
    return {
        mark: (before, after)
        for mark, after in learned.items()
        if (before := dict(remembered.get(mark, {}))) != after
    }


def take_back_mappings(changes: Changes) -> None:
    """They are shared by all shops, so one that has been changed since stays."""
    with locations.locked(_FILE):
        now = remembered_mappings()
        now |= {mark: before for mark, (before, after) in changes.items() if now.get(mark) == after}
        _write({mark: mapping for mark, mapping in now.items() if mapping})


def _write(mappings: Mappings) -> None:
    content = TypeAdapter(Mappings).dump_json(mappings, indent=2)
    locations.write_whole(locations.private_dir() / _FILE, content)
