"""Choices that apply to every shop. They live outside the databases, so changing one rewrites no shop."""

from typing import Any

from pydantic import ConfigDict, ValidationError

from tango_core.domain.advice import USE_SHOP
from tango_core.domain.errors import TangoError
from tango_core.domain.replies import Model
from tango_core.shops import locations

DEMO = "demo"
_FILE = locations.SETTINGS_FILE


class DamagedSettings(TangoError):
    """Falling back to the defaults would answer from the demo in place of the merchant's shop."""


class Settings(Model):
    # Keeps what a later Tango wrote.
    model_config = ConfigDict(extra="allow")

    active_shop: str = DEMO
    show_emails: bool = False


def read_settings() -> Settings:
    path = locations.data_dir() / _FILE
    with locations.folder_faults():
        if locations.in_memory() or not path.exists():
            return Settings()
        try:
            return Settings.model_validate_json(path.read_bytes())
        except ValidationError:
            raise DamagedSettings(
                f"Tango's {_FILE} is damaged, so the active shop is unknown. {USE_SHOP.of('NAME')} fixes it."
            ) from None


def change_settings(**changes: Any) -> None:
    with locations.locked(_FILE):
        try:
            settings = read_settings()
        except DamagedSettings:
            if "active_shop" not in changes:
                raise
            settings = Settings()
        text = settings.model_copy(update=changes).model_dump_json(indent=2)
        locations.write_whole(locations.private_dir() / _FILE, text.encode())
