"""An invented shop that is the same on every machine and ends on the day it is opened."""

from tango_core.sources.demo.source import DEFAULT_ORDERS, DEFAULT_PRODUCTS, DemoSource

__all__ = ["DEFAULT_ORDERS", "DEFAULT_PRODUCTS", "DemoSource"]
