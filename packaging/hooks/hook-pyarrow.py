"""Arrow is 180 MB. Tango reads CSV with it, so the libraries that those modules link to are enough."""

hiddenimports = ["pyarrow._compute", "pyarrow._csv", "pyarrow.vendored.docscrape", "pyarrow.vendored.version"]
