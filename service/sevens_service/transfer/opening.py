"""Opens the store and the archive that the settings name, for an export or an import."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from sevens_service.history.errors import ArchiveUnavailable
from sevens_service.settings import Settings
from sevens_service.storage import Store, StoreError, StoreFull, open_store
from sevens_service.transfer.lines import TransferError

if TYPE_CHECKING:
    from sevens_service.history.archive import Archive


@asynccontextmanager
async def opened(
    settings: Settings, *, needs_archive: bool = False
) -> AsyncIterator[tuple[Store, "Archive | None"]]:
    """Both have been tried. A failure of either, then or later, is a `TransferError`.

    The default archive is made only if it is needed, since a service with no apps has none.
    """
    archive_url = settings.chosen_archive_url
    if not (needs_archive or settings.archive_url or settings.default_archive_file.exists()):
        archive_url = None
    async with AsyncExitStack() as stack:
        store, archive = open_store(settings), None
        stack.push_async_callback(store.close)
        await store.check()
        try:
            if archive_url:
                from sevens_service.history.archive import Archive

                archive = Archive(archive_url, timeout=None)
                stack.callback(archive.close)
                archive.check()
            yield store, archive
        except StoreFull:
            raise TransferError(f"There is no more room in {store.location}.") from None
        except StoreError as error:
            failed = archive if archive and isinstance(error, ArchiveUnavailable) else store
            reason = str(error).rstrip(".") or "a game in it is damaged"
            raise TransferError(f"Cannot use {failed.location}: {reason}.") from None
