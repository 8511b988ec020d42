"""The columns that the merchant has named with `--map`, remembered by the header they were for."""

from pydantic import TypeAdapter, ValidationError

from tango_core.shops import locations

_FILE = "mappings.json"
Mappings = dict[str, dict[str, str]]


def remembered_mappings() -> Mappings:
    try:
        return TypeAdapter(Mappings).validate_json((locations.data_dir() / _FILE).read_bytes())
    except (OSError, ValidationError):
        # Without them a file is refused, or read by its own header, and the summary shows which.
        return {}


def remember_mappings(learned: Mappings) -> None:
    if learned:
        with locations.locked(_FILE):
            content = TypeAdapter(Mappings).dump_json(remembered_mappings() | learned, indent=2)
            locations.write_whole(locations.private_dir() / _FILE, content)
