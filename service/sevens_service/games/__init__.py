"""Games on a server: who may do what to them, and how they are stored and loaded."""
