"""A Python client for the Sevens service."""
