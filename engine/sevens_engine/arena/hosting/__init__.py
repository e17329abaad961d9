"""Loading a bot, and running it in this process or in one of its own."""
