"""What the engine raises. Malformed input and illegal moves are different errors."""


class SevensError(Exception):
    """The base of every error that the engine raises."""


class Malformed(SevensError, ValueError):
    """A value that means nothing in any game, such as the card `11X` or seven players."""


class RuleConflict(Malformed):
    """House rules that are each allowed, but not together. `rules` names them."""

    def __init__(self, message: str, *rules: str) -> None:
        super().__init__(message)
        self.rules = rules


class Illegal(SevensError):
    """A well-formed move or deal that the rules forbid now. It has changed nothing.

    `code` is stable, and the same as the API's. The message never names another seat's cards.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class BadRecord(SevensError, ValueError):
    """A record that is not one, or that the rules or its seed contradict."""
