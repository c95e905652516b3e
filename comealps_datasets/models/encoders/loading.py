"""Loading a pretrained encoder by its `model_type`."""

from comealps_datasets.models.encoders import bert, t5
from comealps_datasets.models.encoders.base import Encoder
from comealps_datasets.models.files import ModelFiles, loading
from comealps_datasets.records.errors import ModelError


def load_encoder(files: ModelFiles, layers: int | None = None) -> Encoder:
    """The first `layers` layers of a pretrained encoder, frozen, in fp32."""
    config = files.json("config.json")
    kind = config.get("model_type")
    if kind not in bert.KINDS + t5.KINDS:
        kinds = ", ".join(bert.KINDS + t5.KINDS)
        raise ModelError(f"the model {files.name!r} is of type {kind!r}; these are supported: {kinds}")
    with loading(files.name):
        depth = config["num_hidden_layers" if kind in bert.KINDS else "num_layers"]
        if layers is not None and not 1 <= layers <= depth:
            raise ModelError(f"the model {files.name!r} has layers 1 to {depth}, not {layers}")
        encoder = bert.BertEncoder if kind in bert.KINDS else t5.T5Encoder
        return encoder(files, config, layers or depth).eval()
