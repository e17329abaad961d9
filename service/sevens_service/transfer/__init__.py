"""Export and import: all of a store and its archive, as a file that any other can take in."""
