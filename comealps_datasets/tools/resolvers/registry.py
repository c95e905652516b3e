"""The resolvers that `--coreference` can name."""

from comealps_datasets.models.catalogue import SHIPPED
from comealps_datasets.tools.protocols import Resolver
from comealps_datasets.tools.registry import Registry

RESOLVERS = Registry[Resolver](
    "resolver",
    "comealps.resolvers",
    {
        "headword": "comealps_datasets.tools.resolvers.headword:HeadwordResolver",
        "fastcoref": "comealps_datasets.tools.resolvers.fastcoref:FCoref",
        "lingmess": "comealps_datasets.tools.resolvers.fastcoref:LingMess",
        "maverick": "comealps_datasets.tools.resolvers.maverick:Maverick",
        "neuralcoref": "comealps_datasets.tools.resolvers.neuralcoref:NeuralCoref",
        "file": "comealps_datasets.tools.resolvers.file:FileResolver",
    },
    {"fcoref": "fastcoref"},
)


def full_spec(spec: str) -> str:
    """A shipped model's name is short for `headword:` and that name."""
    return f"headword:{spec}" if spec.partition("#")[0] in SHIPPED else spec
