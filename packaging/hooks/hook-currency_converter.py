"""The European Central Bank's rates."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("currency_converter", includes=["eurofxref-hist.zip"])
