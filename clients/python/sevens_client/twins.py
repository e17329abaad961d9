"""The released names of what is now in `sevens_client.compat`."""

from sevens_client.compat import async_call_bot as async_ask
from sevens_client.compat import async_sleep, sleep
from sevens_client.compat import call_bot as ask

__all__ = ["ask", "async_ask", "async_sleep", "sleep"]
