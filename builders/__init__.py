"""The `datasets` builder classes of the corpora that COME-ALPs knows."""

from comealps_builders.base import CorpusBuilder
from comealps_builders.iwslt17 import Iwslt17
from comealps_builders.ntrex import Ntrex
from comealps_builders.wmt24 import Wmt24

from comealps_datasets.corpus.downloads.files import Download, Member
from comealps_datasets.corpus.downloads.registry import CorpusConfig, Subset

__all__ = ["CorpusBuilder", "CorpusConfig", "Download", "Iwslt17", "Member", "Ntrex", "Subset", "Wmt24"]
