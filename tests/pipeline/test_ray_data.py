"""A cluster of two nodes on the loopback address. Its GPU is a logical one, which needs no hardware."""

import os
import subprocess
import sys

import pytest
from huggingface_hub import constants

from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.pipeline.ray_data import _Worker
from comealps_datasets.records.errors import ModelError

PLUGIN = """
import os

class Where:
    def __init__(self, argument):
        pass

    def fingerprint(self):
        return {"gpu": os.environ.get("CUDA_VISIBLE_DEVICES", "none")}

    def resolve(self, text, doc_id):
        return []
"""
PROGRAM = """
import logging, ray
from ray.cluster_utils import Cluster
from comealps_datasets import Settings, annotate_files
from comealps_datasets.pipeline.ray_cluster import without_api_server

class Autoscaler(logging.Handler):
    def emit(self, record):
        print(record.getMessage())
        nodes.add_node(num_cpus=1, num_gpus=1)

with without_api_server():
    nodes = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, "include_dashboard": False})
try:
    nodes.connect()
    logging.getLogger("comealps_datasets.pipeline").addHandler(Autoscaler())
    settings = Settings(coreference="where", method="coref")
    annotate_files("en", "de", target_lang="de", settings=settings, engine="ray", progress=False)
finally:
    ray.shutdown()
    nodes.shutdown()
"""


@pytest.mark.model
def test_a_head_without_cpus_waits_for_a_node_with_a_gpu_whose_fingerprint_is_recorded(tmp_path):
    pytest.importorskip("ray")
    record = tmp_path / "where-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: where\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[comealps.resolvers]\nwhere = where:Where\n")
    (tmp_path / "where.py").write_text(PLUGIN)
    (tmp_path / "en").write_text("Ida left.\n\nBen ran.\n")
    (tmp_path / "de").write_text("Ida ging.\n\nBen lief.\n")
    environment = {k: v for k, v in os.environ.items() if k not in ("RAY_ADDRESS", "CUDA_VISIBLE_DEVICES")}
    environment |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    environment["HF_HUB_CACHE"] = constants.HF_HUB_CACHE
    environment["HOME"] = str(tmp_path)  # where Ray keeps the cluster's token
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, text=True
    )
    assert "the Ray cluster has no CPU; waiting for a node to join it" in printed
    stored = StoredDataset(tmp_path / "comealps")
    assert stored.split("custom-en-de", "test").info.tools["resolvers"] == {"where": {"gpu": "0"}}
    assert [row["source"] for row in stored.rows("custom-en-de", "test")] == [["Ida left."], ["Ben ran."]]


def test_a_worker_with_other_arithmetic_than_the_recorded_one_is_refused():
    class OnAnOlderCpu:
        def fingerprints(self):
            return {"aligners": {"embedding": {"layer": "6", "precision": "fp32"}}}

    recorded = {"aligners": {"embedding": {"layer": "6", "precision": "int8"}}}
    with pytest.raises(ModelError, match=r"differ in precision \('int8' and 'fp32'\).*--precision"):
        _Worker(OnAnOlderCpu, recorded)._annotate([])
