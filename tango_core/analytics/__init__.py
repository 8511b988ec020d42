"""Single-purpose questions that answer as `data` and `meta`. Each is a thin wrapper over `sales`."""
