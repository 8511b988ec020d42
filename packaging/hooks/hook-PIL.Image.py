"""Tango only writes its icon. Pillow's other formats would bring 10 MB of codecs."""

hiddenimports = ["PIL.BmpImagePlugin", "PIL.IcoImagePlugin", "PIL.PngImagePlugin"]
