"""Many orders at once, held by column, and what they add to the sales figures."""
