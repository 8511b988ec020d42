"""Tango reads country names in seven languages and writes English numbers. The other locales are 30 MB."""

from PyInstaller.utils.hooks import collect_data_files

LOCALES = ("root", "en", "en_US", "de", "es", "fr", "it", "nl", "pt")

datas = collect_data_files("babel", includes=["global.dat", *(f"locale-data/{name}.dat" for name in LOCALES)])
# The data files are pickles of these modules' classes.
hiddenimports = ["babel.dates", "babel.localedata", "babel.numbers", "babel.plural"]
