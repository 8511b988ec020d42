"""Drafts of JSON objects, built a patch at a time and checked against a schema."""
