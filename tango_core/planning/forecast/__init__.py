"""Demand forecasts that tune themselves on the shop's own past. docs/forecast.md explains the method.

Arrays here have a row per week and a column per product. An *origin* is the end of a week: the forecast
made there knows that week and those before it. Nothing in this package reads the database.
"""
