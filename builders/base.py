"""What every builder shares: from a corpus's files, through the pipeline, to a `datasets` dataset."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

import datasets

from comealps_datasets.corpus.downloads.files import digest
from comealps_datasets.corpus.downloads.plugins import check_type
from comealps_datasets.corpus.downloads.registry import CorpusConfig, choose_config
from comealps_datasets.dataset.schema.features import SCHEMA, to_row
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.licenses import credits
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.engines import annotating
from comealps_datasets.records.errors import ComealpsError
from comealps_datasets.records.settings import Settings


@dataclass
class CorpusBuilderConfig(datasets.BuilderConfig):
    # `datasets` names its cache folder after the config, so the config must change when the rows would.
    content_digest: str = ""


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """A corpus's annotated dataset. A subclass only lists its `CORPUS_CONFIGS`.

    The constructor finds or downloads the files, because the cache's name depends on their content.
    `subsets` narrows a single split. Other keywords, such as `cache_dir`, go to `datasets`.
    """

    CORPUS_CONFIGS: ClassVar[Sequence[CorpusConfig]] = ()
    BUILDER_CONFIG_CLASS = CorpusBuilderConfig
    DEFAULT_WRITER_BATCH_SIZE = 16  # a row is a whole document, and `datasets` would hold a thousand

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        check_type(cls.CORPUS_CONFIGS, Sequence[CorpusConfig], f"{cls.__name__}.CORPUS_CONFIGS")
        cls.BUILDER_CONFIGS = [CorpusBuilderConfig(name=config.name) for config in cls.CORPUS_CONFIGS]

    def __init__(
        self,
        *,
        config_name: str,
        data_dir: str | Path | None = None,
        splits: Sequence[str] = ("test",),
        subsets: Sequence[str] = (),
        settings: Settings | None = None,
        **kwargs: Any,
    ) -> None:
        settings = settings or Settings()
        self._corpus = corpus = choose_config(config_name, self.CORPUS_CONFIGS)
        self._pipeline = Pipeline(settings, corpus.source_lang, corpus.target_lang)
        self._readers = {s: partial(corpus.reader, s, subsets=subsets, data_dir=data_dir) for s in splits}
        content = {
            "release": version("comealps-datasets"),
            "settings": settings.model_dump(mode="json"),
            "word_lists": digest([settings.word_lists]) if settings.word_lists else None,
            "models": self._pipeline.fingerprints(),
            "text": {
                f"{split}/{subset.name}": digest(paths)
                for split in splits
                for subset, paths in corpus.files(split, subsets=subsets, data_dir=data_dir)
            },
        }
        content_digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
        super().__init__(config_name=corpus.name, content_digest=content_digest, **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features.from_arrow_schema(SCHEMA)
        return datasets.DatasetInfo(features=features, **credits([ConfigInfo.of(self._corpus)]))

    def download_and_prepare(self, *arguments: Any, **options: Any) -> None:
        try:
            super().download_and_prepare(*arguments, **options)
        except datasets.exceptions.DatasetGenerationError as error:  # whose message hides ours
            if isinstance(error.__cause__, ComealpsError):
                raise error.__cause__ from None
            raise

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name=split, gen_kwargs={"split": split}) for split in self._readers]

    def _generate_examples(self, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
        with annotating(self._pipeline, {split: self._readers[split]()}) as run:
            yield from ((document.doc_id, to_row(document)) for document in run.splits[split])
