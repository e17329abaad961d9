"""What a bot needs to look ahead: guesses at the hidden hands, and playouts."""
