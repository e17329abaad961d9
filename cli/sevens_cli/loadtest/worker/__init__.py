"""The part of a load test that plays: a process of its own, in which each table is a task."""
