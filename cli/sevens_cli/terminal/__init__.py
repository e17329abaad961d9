"""What `sevens play` and `sevens replay` are made of."""
