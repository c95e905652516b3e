"""The worker's end of the bridge."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from typing import Any


def serve(versions: Callable[[], dict[str, str]], resolve: Callable[[Any], Any]) -> None:
    """Sends the tool's versions, then answers each line of standard input."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # the tools print as they load

    def reply(function: Callable[..., Any], *arguments: Any) -> None:
        try:
            message = {"result": function(*arguments)}
        except Exception as error:
            message = {"error": " ".join(f"{type(error).__name__}: {error}".split())[:400]}
        replies.write(json.dumps(message) + "\n")
        replies.flush()

    reply(versions)
    for line in sys.stdin:
        reply(resolve, json.loads(line))
