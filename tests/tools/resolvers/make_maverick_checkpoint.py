"""Run in Maverick's environment: saves a small random model, and what Maverick itself finds with it."""

import json
import os
import sys
from pathlib import Path

import pytorch_lightning
import torch
from maverick import Maverick
from maverick.models.pl_modules import BasePLModule
from omegaconf import OmegaConf
from transformers import AutoTokenizer, DebertaV2Config, DebertaV2Model

folder, sentences = Path(sys.argv[1]), json.loads(sys.argv[2])
encoder = str(folder / "encoder")
torch.manual_seed(1)
tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
tokenizer.save_pretrained(encoder)
sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
DebertaV2Model(DebertaV2Config(vocab_size=len(tokenizer), **sizes)).save_pretrained(encoder)

model = {
    "_target_": "maverick.models.model_mes.Maverick_mes",
    "huggingface_model_name": encoder,
    "freeze_encoder": False,
    "span_representation": "concat_start_end",
}
module = BasePLModule(model=OmegaConf.create(model))
checkpoint = {
    "state_dict": module.state_dict(),
    "hyper_parameters": dict(module.hparams),
    "pytorch-lightning_version": pytorch_lightning.__version__,
}
torch.save(checkpoint, folder / "weights.ckpt")

os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
found = Maverick(str(folder), device="cpu").predict(sentences)["clusters_token_text"]
(folder / "encoder" / "found.json").write_text(json.dumps(found))

# As the published encoder is. The checkpoint holds the trained weights, in fp32.
DebertaV2Model.from_pretrained(encoder).half().save_pretrained(encoder)
