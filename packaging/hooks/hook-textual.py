"""Textual imports each widget by name on first use."""

from PyInstaller.utils.hooks import collect_submodules

hiddenimports = collect_submodules("textual.widgets")
