"""`sevens serve` with other time-outs, which no setting changes. The one argument is JSON."""

import json
import sys
from dataclasses import replace

from sevens_service.runtime.server import serve
from sevens_service.settings import Settings

if __name__ == "__main__":
    settings = Settings.load({})
    serve(replace(settings, timeouts=replace(settings.timeouts, **json.loads(sys.argv[1]))), print)
