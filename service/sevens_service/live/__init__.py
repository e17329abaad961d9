"""Callers who follow a game as it changes."""
