"""Replaces the stock hook, which imports pystray and so needs a display. The back ends are plain imports."""
