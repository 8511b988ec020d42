"""The orders again, as columns of numbers that NumPy adds up at memory speed.

An *entry* is an order or a refund, on the day it counts, and its *lines* split it by item. Entries are stored
in blocks of consecutive order ids. A block holds the facts that `store.sales_facts` gives, the declared
measures that follow from them, and those measures' sums by day and by item. A question reads only the columns
it needs, from the blocks that overlap its period.
"""
