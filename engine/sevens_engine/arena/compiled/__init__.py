"""The kernel that plays built-in bots, and its compilation by Numba."""
