"""The user's own files as tables."""

from tango_core.workspace.filters.files.registration import SUFFIXES, registration_in
from tango_core.workspace.filters.files.table import file_table

__all__ = ["SUFFIXES", "file_table", "registration_in"]
