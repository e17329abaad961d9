"""The Sevens service: a stateless Flask API over games kept in Redis or SQLite."""
