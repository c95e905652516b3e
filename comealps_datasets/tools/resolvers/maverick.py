"""Maverick (Martinelli, Barba and Navigli, 2024), whose pinned dependencies conflict with ours."""

from functools import cached_property
from itertools import groupby

from comealps_datasets.models.files import ModelFiles
from comealps_datasets.records.document import Candidate, Chain, Side
from comealps_datasets.tools.resolvers.bridge import WORKERS, Environment, Worker
from comealps_datasets.tools.resolvers.windows import MAX_WORD_CHARACTERS, resolve_in_windows
from comealps_datasets.tools.third_party import SETTINGS_FILES, require

ENVIRONMENT = Environment("Maverick", "COMEALPS_MAVERICK_PYTHON", WORKERS / "run_maverick.py")
DEFAULT_MODEL = "sapienzanlp/maverick-mes-ontonotes"

# Its encoder has no length limit, but attention needs memory in the square of the length.
WINDOW_WORDS = 2000


class Maverick:
    """`model` is a Hub id or a folder with `weights.ckpt`: a pickle, which can run code as it loads."""

    missing = ENVIRONMENT.missing

    def __init__(self, model: str | None = None, *, device: str = "auto") -> None:
        self.files = ModelFiles(model or DEFAULT_MODEL, None, ("weights.ckpt",), SETTINGS_FILES)
        self.device = device

    def fingerprint(self) -> dict[str, str]:
        return self._worker.versions | self.files.identity | {"window": str(WINDOW_WORDS)}

    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        def resolve_window(words: range) -> list[Chain]:
            sentences = [
                [text.forms[word][:MAX_WORD_CHARACTERS] for word in sentence]
                for _, sentence in groupby(words, key=lambda word: text.sentence_at(text.words[word]))
            ]
            return [
                tuple(Candidate(*text.offsets(words[first:stop])) for first, stop in spans)
                for spans in self._worker.ask(sentences)
            ]

        return resolve_in_windows(text, resolve_window, limit=WINDOW_WORDS)

    @cached_property
    def _worker(self) -> Worker:
        require(ENVIRONMENT.tool, self.missing())  # before gigabytes are downloaded
        return Worker(ENVIRONMENT, self.files.folder(), self.device)
