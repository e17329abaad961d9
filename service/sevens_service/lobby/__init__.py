"""Finding a game: creation, rematches, forks, quick match and lists."""
