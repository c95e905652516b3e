"""Writes the weighted mean of models that were trained on from one start.

Each has overfitted in its own way, so the mean often beats them all, at the speed of one.
"""

import argparse
import json
from pathlib import Path

import torch

from comealps_datasets.models.catalogue import find_model, read_config
from comealps_datasets.models.weight_files import read_parameters, save_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs=2, action="append", required=True, metavar=("MODEL", "SHARE"))
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    total = sum(float(share) for _, share in args.model)
    models = [(find_model(name), float(share) / total) for name, share in args.model]
    configs = [(read_config(files), share) for files, share in models]
    if len({(config.architecture, *config.schemes) for config, _ in configs}) > 1:
        parser.error("the models differ in their architecture or their schemes")
    weights = [(read_parameters(files), share) for files, share in models]
    mean = {
        name: torch.stack([each[name].float() * share for each, share in weights]).sum(0)
        for name in weights[0][0]
    }
    last, _ = configs[-1]
    schemes = {
        name: scheme.model_copy(
            update={"link_bias": round(sum(c.schemes[name].link_bias * share for c, share in configs), 2)}
        )
        for name, scheme in last.schemes.items()
    }
    report = [{"share": round(share, 3), **files.json("training.json")} for files, share in models]
    save_model(mean, last.model_copy(update={"schemes": schemes}), args.output)
    (args.output / "training.json").write_text(json.dumps({"mean_of": report}, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
