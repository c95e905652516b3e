"""Where COME-ALPs keeps what it downloads and computes."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    return Path(os.environ.get("COMEALPS_CACHE") or user_cache_path("comealps"))
