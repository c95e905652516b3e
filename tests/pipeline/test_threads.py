"""Interrupts. A worker is held until the test lets it go, so nothing here depends on a clock."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError

import pytest
import torch

from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.threads import map_in_threads, thread_pool

HUNG = 120  # seconds; it only keeps a failure from hanging the suite
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

PROGRAM = """
import os, signal, sys, threading
from comealps_datasets.cli.main import main
from comealps_datasets.pipeline import annotation, engines

def endless(pipeline, document):
    os.kill(os.getpid(), signal.SIGINT)
    threading.Event().wait()

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
annotation.Pipeline.annotate = endless
engines.worker_count = lambda tools: 2
sys.exit(main())
"""


def test_an_interrupt_arrives_while_a_worker_is_busy():
    released, finished = threading.Event(), threading.Event()

    def busy(_):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        released.wait(HUNG)
        finished.set()

    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(map_in_threads(busy, [0], 2))
        assert not finished.is_set()
    finally:
        released.set()
        signal.signal(signal.SIGUSR1, before)


@pytest.mark.model
def test_a_worker_of_a_pool_that_was_left_ends_at_the_encoders_next_batch():
    encoder, subwords = ModelStore("cpu", "fp32").encoder(ModelFiles("FacebookAI/roberta-base"), 1)
    ids = torch.tensor(subwords.calibration())
    halfway, left = threading.Event(), threading.Event()

    def two_batches():
        encoder(ids, [len(ids)])
        halfway.set()
        left.wait(HUNG)
        encoder(ids, [len(ids)])

    with thread_pool(2) as pool:
        work = pool.submit(two_batches)
        assert halfway.wait(HUNG)
    left.set()
    assert isinstance(work.exception(HUNG), CancelledError)
    assert len(encoder(ids, [len(ids)])) == len(ids)  # other threads go on


def test_the_command_exits_without_its_workers_and_leaves_the_folder_as_it_was(cli, tmp_path):
    (tmp_path / "en").write_text("Ida left.\n")
    (tmp_path / "de").write_text("Ida ging.\n")
    (tmp_path / "chains.json").write_text("{}")
    command = ["annotate", "--file-source", "en", "--file-target", "de", "--target", "de"]
    command += ["--coreference", "file:chains.json", "--method", "coref"]
    cli(*command)

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = contents()
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM, *command], capture_output=True, text=True, timeout=HUNG
    )
    assert (run.returncode, run.stderr.splitlines()[-1]) == (130, "error: interrupted")
    assert contents() == before
