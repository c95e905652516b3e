"""The aligners that `--alignment-method` can name."""

from comealps_datasets.tools.protocols import Aligner
from comealps_datasets.tools.registry import Registry

ALIGNERS = Registry[Aligner](
    "aligner",
    "comealps.aligners",
    {
        "embedding": "comealps_datasets.tools.aligners.embedding:EmbeddingAligner",
        "headword": "comealps_datasets.tools.aligners.headword:HeadwordAligner",
        "awesome": "comealps_datasets.tools.aligners.awesome:AwesomeAlign",
        "simalign": "comealps_datasets.tools.aligners.simalign:SimAlign",
        "fast_align": "comealps_datasets.tools.aligners.fast_align:FastAlign",
        "eflomal": "comealps_datasets.tools.aligners.eflomal:Eflomal",
        "file": "comealps_datasets.tools.aligners.file:FileAligner",
    },
    {"awesomealign": "awesome"},
)
