"""Opens the archive that the settings name. SQLAlchemy is imported only if there is one."""

from contextlib import closing
from typing import TYPE_CHECKING

from sevens_service.history.errors import ArchiveUnavailable
from sevens_service.settings import Settings, StartupError

if TYPE_CHECKING:
    from sevens_service.history.archive import Archive


def open_archive(settings: Settings) -> "Archive | None":
    """The service's archive. Only an app's games have results, so with no apps there is none."""
    if not (settings.apps and (url := settings.chosen_archive_url)):
        return None
    from sevens_service.history.archive import Archive

    return Archive(url)


def check_archive(settings: Settings) -> list[str]:
    """Migrate the archive, and return any warnings. A server that is down does not stop play."""
    if not (archive := open_archive(settings)):
        if settings.apps and not settings.archive_url:
            return ["No results are kept. Set SEVENS_ARCHIVE_URL to a database, or to none."]
        return []
    try:
        with closing(archive):
            archive.check()
    except ArchiveUnavailable as error:
        problem = f"Cannot keep results in {archive.location}: {error}."
        if archive.location.startswith("SQLite"):
            raise StartupError(problem) from None
        return [f"{problem} Finished games wait until it answers."]
    return []
