"""awesome-align and SimAlign, with the real multilingual BERT."""

import shutil
import sys

import pytest

from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.aligners.awesome import AwesomeAlign
from comealps_datasets.tools.aligners.simalign import SimAlign

LINES = [
    "The keeper said that she had repainted it . ||| La gardienne a dit qu' elle l' avait repeint .",
    "Ida gave him her umbrella ☂ . ||| Ida hat ihm ihren Regenschirm ☂ gegeben .",
    "Ida saw him yesterday . ||| 艾达 昨天 看见 了 他 。",
]
PAIRS = [tuple(side.split() for side in line.split("|||")) for line in LINES]


def installed(tool):
    if step := tool.missing():
        pytest.skip(f"{tool.__name__}: {step}")
    return tool(device="cpu")


@pytest.fixture(scope="module")
def awesome():
    return installed(AwesomeAlign)


@pytest.fixture(scope="module")
def simalign():
    return installed(SimAlign)


@pytest.fixture(params=["awesome", "simalign"])
def aligner(request):
    return request.getfixturevalue(request.param)


def links(aligner, pairs):
    return [{(link.source, link.target) for link in each.links} for each in aligner.align(pairs)]


@pytest.mark.model
def test_awesome_gives_the_links_of_the_packages_own_command(awesome, tmp_path, monkeypatch):
    import torch
    from awesome_align import run_align
    from safetensors.torch import load_file

    for name in ("config.json", "vocab.txt", "tokenizer_config.json"):
        shutil.copy(awesome.files.path(name), tmp_path)
    torch.save(load_file(awesome.files.weights), tmp_path / "pytorch_model.bin")
    (tmp_path / "pairs").write_text("\n".join(LINES) + "\n", encoding="utf-8")
    files = [
        "--model_name_or_path",
        tmp_path,
        "--data_file",
        tmp_path / "pairs",
        "--output_file",
        tmp_path / "links",
    ]
    monkeypatch.setattr(sys, "argv", ["awesome-align", *map(str, files), "--num_workers", "0", "--no_cuda"])
    run_align.main()
    (tmp_path / "pytorch_model.bin").unlink()  # 700 MB, which pytest would keep

    expected = [set(line.split()) for line in (tmp_path / "links").read_text().splitlines()]
    assert [{f"{i}-{j}" for i, j in each} for each in links(awesome, PAIRS)] == expected


def test_awesome_refuses_a_model_that_is_not_bert(awesome, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "xlm-roberta"}')
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(ModelError, match=r"needs a BERT model, but .* is xlm-roberta"):
        AwesomeAlign(str(tmp_path)).align(PAIRS)


@pytest.mark.model
def test_pronouns_find_their_translations(aligner):
    german, chinese = links(aligner, PAIRS[1:])
    assert {(2, 2), (3, 3)} <= german
    assert (2, 4) in chinese


@pytest.mark.model
def test_a_word_without_subwords_shifts_nothing(aligner):
    assert links(aligner, [(["Ida", "\u200b", "left"], ["Ida", "part"])]) == [{(0, 0), (2, 1)}]


@pytest.mark.model
def test_an_empty_side_has_no_links(aligner):
    assert links(aligner, [([], ["Ida"]), (["Ida"], []), (["\u200b"], ["Ida"])]) == [set()] * 3


@pytest.mark.model
def test_the_end_of_a_long_segment_is_aligned(aligner):
    words = ["very"] * 600 + ["Ida"]
    assert (600, 600) in links(aligner, [(words, words)])[0]


@pytest.mark.model
def test_the_fingerprint_names_the_revision(aligner):
    assert len(aligner.fingerprint()["revision"]) == 40
