"""What a model builds step by step: filters, drafts, forms, event logs and the shop's own words."""
