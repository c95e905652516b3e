"""The `datasets` builder classes of the corpora that COME-ALPs knows."""

from comealps_builders.base import CorpusBuilder
from comealps_builders.iwslt17 import Iwslt17
from comealps_builders.ntrex import Ntrex
from comealps_builders.wmt24 import Wmt24

from comealps_datasets.corpus.downloads.files import Download, Member
from comealps_datasets.corpus.downloads.registry import CorpusConfig, Subset
from comealps_datasets.records.document import Document, Side

__all__ = [
    "CorpusBuilder",
    "CorpusConfig",
    "Document",
    "Download",
    "Iwslt17",
    "Member",
    "Ntrex",
    "Side",
    "Subset",
    "Wmt24",
]
