"""Alembic's entry point. The caller has begun a transaction, and keeps other instances out."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
