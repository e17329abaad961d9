"""What outlasts a game: results, totals and leaderboards, and the erasure of a user."""
