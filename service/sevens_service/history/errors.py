"""The ways in which the archive fails."""

from sevens_service.storage import StoreUnavailable


class ArchiveUnavailable(StoreUnavailable):
    """The archive's database did not answer, or refused. The message is for the log alone."""


class OtherResults(Exception):
    """An import's results are not those that the archive has for the app that this names."""
