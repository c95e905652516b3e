"""NeuralCoref 4.0 (Hugging Face), which needs Python 3.7 and spaCy 2.1."""

from functools import cached_property

from comealps_datasets.records.document import Candidate, Chain, Side
from comealps_datasets.tools.resolvers.bridge import WORKERS, Environment, Worker
from comealps_datasets.tools.resolvers.windows import resolve_in_windows

ENVIRONMENT = Environment("NeuralCoref", "COMEALPS_NEURALCOREF_PYTHON", WORKERS / "run_neuralcoref.py")

# It scores all mention pairs of a text in one matrix. It looks back 500 mentions, about 1,500 words.
WINDOW_WORDS = 4500


class NeuralCoref:
    """`model` is a spaCy 2.1 model that is installed in NeuralCoref's environment. It runs on the CPU."""

    missing = ENVIRONMENT.missing

    def __init__(self, model: str | None = None) -> None:
        self.model = model or "en_core_web_sm"

    def fingerprint(self) -> dict[str, str]:
        return self._worker.versions | {"window": str(WINDOW_WORDS)}

    def resolve(self, text: Side, doc_id: str) -> list[Chain]:
        joined = "\n".join(text.segments)

        def resolve_window(words: range) -> list[Chain]:
            offset, stop = text.offsets(words)
            clusters = self._worker.ask(joined[offset:stop])
            return [
                tuple(Candidate(offset + start, offset + end) for start, end in spans) for spans in clusters
            ]

        return resolve_in_windows(text, resolve_window, limit=WINDOW_WORDS)

    @cached_property
    def _worker(self) -> Worker:
        return Worker(ENVIRONMENT, self.model)
