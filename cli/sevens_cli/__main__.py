"""`python -m sevens_cli` is the `sevens` command."""

from sevens_cli import main

if __name__ == "__main__":
    main(prog_name="sevens")
