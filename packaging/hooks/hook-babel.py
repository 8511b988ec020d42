"""Babel's locales are 35 MB. Only those that Tango's source names are shipped, with their ancestors."""

import re
from pathlib import Path

from babel import localedata
from babel.core import get_global
from project import ROOT, source_files
from PyInstaller.utils.hooks import collect_data_files


def with_ancestors(locale: str) -> set[str]:
    if locale in ("", "root"):
        return {"root"}
    parent = get_global("parent_exceptions").get(locale, locale.rpartition("_")[0])
    return {locale, *with_ancestors(parent)}


def strings_in(path: Path) -> list[str]:
    return re.findall(r'"(\w+)"', (ROOT / path).read_text("utf-8"))


strings = {string for path in source_files() if path.suffix == ".py" for string in strings_in(path)}
named = strings.intersection(localedata.locale_identifiers()) | {"en_US"}
files = [f"locale-data/{locale}.dat" for name in named for locale in with_ancestors(name)]

datas = collect_data_files("babel", includes=["global.dat", *files])
# The data files are pickles of these modules' classes.
hiddenimports = ["babel.dates", "babel.localedata", "babel.numbers", "babel.plural"]
