"""Tango makes raw requests, so the SDK's 1,800 generated classes would only be 15 MB of weight."""

from pathlib import Path

from PyInstaller import isolated
from PyInstaller.utils.hooks import get_package_paths


@isolated.decorate
def loaded_by_a_client():
    import sys

    from stripe import ErrorObject, StripeClient

    StripeClient(ErrorObject.__name__)
    return [name for name in sys.modules if name.startswith("stripe")]


base, folder = map(Path, get_package_paths("stripe"))
hiddenimports = loaded_by_a_client()
excludedimports = [
    name
    for path in folder.rglob("*.py")
    if "generated from our OpenAPI spec" in path.read_text("utf-8")[:200]
    and (name := ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__"))
    not in hiddenimports
]
