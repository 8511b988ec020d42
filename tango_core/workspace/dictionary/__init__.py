"""The shop's own words for its categories, products and countries."""
