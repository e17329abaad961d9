"""The server that `sevens serve` runs, and its worker processes."""
