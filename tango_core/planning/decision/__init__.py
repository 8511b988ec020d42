"""How many units to order now. The plan and the replay both decide here. Nothing reads the database.

Arrays have a row for each product, and days count from today.
"""
