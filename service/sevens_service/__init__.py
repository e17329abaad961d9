"""The Sevens service."""
