"""The sales figures again, as columns of numbers that NumPy adds up at memory speed.

An *entry* is an order or a refund, on the day it counts. Its *lines* split it by item, shipping and tax
included, so any grouping adds up to the same totals. Entries are stored in blocks of consecutive order ids.
A write rebuilds the blocks it touched from the order tables; a question reads only the columns it needs
from the blocks that overlap its period. A block also holds its sums by day and by item, which spare the
commonest questions most of that reading.

Which figure a line counts in depends on its item's kind, so a write also rebuilds the blocks that hold an
item whose kind it changed.
"""
