"""The few things that matter this morning."""
