import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from comealps_datasets import InputError, align, resolve, score, train
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.errors import ModelError
from comealps_datasets.tools.headword import HeadwordTool
from comealps_datasets.training import trainer
from comealps_datasets.training.data.corpora import read_corpus
from comealps_datasets.training.pinned import pinned_model
from comealps_datasets.training.recipe import read_recipe
from tests.support.annotating import annotated
from tests.support.pretend_device import run_on_pretend_device

FOLDER = Path(__file__).parents[2] / "scripts/recipes"
RECIPES = sorted(set(FOLDER.rglob("*.toml")) - {FOLDER / "english-texts.toml"})
PEOPLE = [("Ida", "she"), ("Ben", "he"), ("Nora", "she"), ("Tom", "he")]
CORPUS = (
    '[[corpus]]\nscheme = "{}"\nlang = "en"\nsingletons = false\ntrain = "tiny.conllu"\ndev = "tiny.conllu"\n'
)


@pytest.fixture
def recipe(tmp_path):
    """Writes a recipe over four one-sentence documents, which a model can learn by heart."""
    lines = []
    for number, (name, pronoun) in enumerate(PEOPLE):
        lines += [f"# newdoc id = d{number}", "# global.Entity = eid-etype-head"]
        for place, word in enumerate(f"{name} came home late and then {pronoun} slept well .".split(), 1):
            misc = f"Entity=(e{number}-x-1)" if word in (name, pronoun) else "_"
            lines.append("\t".join([str(place), word, *"_" * 7, misc]))
        lines.append("")
    (tmp_path / "tiny.conllu").write_text("\n".join(lines) + "\n")

    def write(model, epochs=12, scheme="tiny"):
        path = tmp_path / "recipe.toml"
        test = 'test = "tiny.conllu"\n'
        path.write_text(
            f"{model}\n[training]\nepochs = {epochs}\nbatch_words = 20\n{CORPUS.format(scheme)}{test}"
        )
        return path

    return write


def model(encoder="FacebookAI/roberta-base", **keys):
    keys = {"encoder": encoder, "layers": 2, "adapted_layers": 1} | keys
    return "[model]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


@pytest.mark.model
@pytest.mark.parametrize(
    "table",
    [model(lora_rank=4), model(lora_rank=0), model(mentions="span"), model("google-t5/t5-small")],
    ids=["lora", "full", "spans", "t5"],
)
def test_a_trained_folder_resolves_what_it_learnt(recipe, tmp_path, table):
    assert train(recipe(table), tmp_path / "model", data_dir=tmp_path, progress=False) == {"tiny": 1.0}
    (tmp_path / "out.conllu").write_text(resolve(tmp_path / "tiny.conllu", model=str(tmp_path / "model")))
    assert score(tmp_path / "tiny.conllu", tmp_path / "out.conllu", match="exact").conll == 1
    # The corpus has no tags. Random ones would make a verb of some mention, which then leaves its chain.
    tool = HeadwordTool(str(tmp_path / "model"), None, None, ModelStore())
    assert set(tool.predict([["Ida", "came", "and", "she", "slept", "."]]).tags) == {"X"}


@pytest.mark.model
def test_a_stopped_run_goes_on_to_the_weights_of_an_unbroken_one(recipe, tmp_path, monkeypatch):
    path, step, calls = recipe(model(), epochs=3), trainer._step, []
    train(path, tmp_path / "unbroken", data_dir=tmp_path, progress=False)

    def failing(*arguments):
        calls.append(None)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(trainer, "_step", failing)
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(path, tmp_path / "broken", data_dir=tmp_path, progress=False)
    train(path, tmp_path / "broken", data_dir=tmp_path, progress=False)
    assert len(calls) == 6 + 1
    one, two = (load_file(tmp_path / name / "model.safetensors") for name in ("unbroken", "broken"))
    torch.testing.assert_close(one, two, rtol=0, atol=0)


@pytest.mark.model
def test_fine_tuning_adds_a_scheme_and_keeps_the_others(cli, recipe, tmp_path):
    out = cli("train", recipe('start_from = "headword-en"', epochs=1, scheme="mine"), "--output", "tuned")
    assert "on the held-out part" in out and out.startswith("mine: ")
    schemes = json.loads((tmp_path / "tuned/config.json").read_text())["schemes"]
    assert list(schemes) == ["mine", "ontonotes", "gum", "litbank"]


@pytest.mark.model
def test_a_trained_network_moves_to_another_encoder(recipe, tmp_path):
    path = recipe('start_from = "headword-en"\n' + model("google-t5/t5-small"), epochs=1)
    train(path, tmp_path / "model", data_dir=tmp_path, progress=False)
    assert json.loads((tmp_path / "model/config.json").read_text())["network_width"] == 768
    assert "Entity=" in resolve(tmp_path / "tiny.conllu", model=str(tmp_path / "model"))


def test_a_misspelt_key_gets_the_nearest(recipe):
    with pytest.raises(InputError, match="did you mean 'lora_rank'"):
        read_recipe(recipe(model(lora_rang=4)))


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)
def test_our_recipes_are_valid(path):
    assert read_recipe(path).corpus or read_recipe(path).treebank


def test_the_shipped_models_never_train_or_choose_on_what_is_kept_for_reporting(data_dir):
    corpora = {c.scheme: c for c in read_recipe(FOLDER / "headword-multi.toml").corpus}
    for scheme, count in (("litbank", 10), ("pcc", 17)):
        openings = {
            part: {
                tuple(node.form for node in d.nodes[:12])
                for d in read_corpus(corpora[scheme], part, data_dir)
            }
            for part in ("train", "dev", "test")
        }
        assert len(openings["test"]) == count
        assert not openings["test"] & (openings["train"] | openings["dev"])


@pytest.mark.model
def test_a_model_that_learnt_links_aligns_by_them(recipe, tmp_path):
    """The links cross, which no pretrained encoder would find."""
    (tmp_path / "links").mkdir()
    (tmp_path / "links/pairs.tsv").write_text("Ida sings well\tIda singt gut\t0-2 1-0 2-1\n")
    path = recipe(model(link_width=32) + '[links]\ntrain = "links"\npassages = 1\n')
    train(path, tmp_path / "model", data_dir=tmp_path, progress=False)
    pair = ["Ida", "sings", "well"], ["Ida", "singt", "gut"]
    (alignment,) = align([pair], method=f"headword:{tmp_path / 'model'}")
    assert [link[:2] for link in alignment.links] == [(0, 2), (1, 0), (2, 1)]


@pytest.mark.parametrize(
    ("line", "message"),
    [("a\tb", "expected words"), ("a\tb\t0:0", "expected words"), ("a\tb\t1-1", "from 0")],
)
@pytest.mark.model
def test_a_bad_line_of_links_is_named(recipe, tmp_path, line, message):
    (tmp_path / "links").mkdir()
    (tmp_path / "links/pairs.tsv").write_text(f"a\tb\t0-0\n{line}\n")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        train(recipe(model(link_width=32) + '[links]\ntrain = "links"\n'), tmp_path / "m", data_dir=tmp_path)


@pytest.mark.model
def test_the_analyser_learns_a_treebank_of_ones_own(cli, tmp_path):
    """Its labels are wrong on purpose, so that only learning can give them."""
    rows = [
        "Ida PROPN Gender=Neut 2 nsubj",
        "bought VERB _ 0 root",
        "lamps NOUN Gender=Com 2 obj",
        ". PUNCT _ 2 punct",
    ]
    line = "{}\t{}\t_\t{}\t_\t{}\t{}\t{}\t_\t_\n"
    Path("own.conllu").write_text(
        ("".join(line.format(n, *row.split()) for n, row in enumerate(rows, 1)) + "\n") * 3
    )
    recipe = (
        'start_from = "analyser"\n[training]\nepochs = 14\n[[treebank]]\nlang = "sv"\ntrain = "own.conllu"\n'
    )
    Path("recipe.toml").write_text(recipe)
    cli("train", "recipe.toml", "--output", "tuned")
    result = annotated(
        "[Ida]a bought [lamps]a.", "", "en", "sv", method="coref", analyser=str(tmp_path / "tuned")
    )
    assert [mention.gender for mention in result.source_mentions] == ["neuter", "common"]


def test_a_commit_that_the_history_lacks_is_named():
    with pytest.raises(ModelError, match=r"headword-en@0000000.*clone"):
        pinned_model("headword-en@0000000")


@pytest.mark.model
def test_chains_trees_and_links_are_learnt_on_a_second_device(recipe, tmp_path):
    (tmp_path / "links").mkdir()
    (tmp_path / "links/pairs.tsv").write_text("Ida sings\tIda singt\t0-0 1-1\n")
    (tmp_path / "trees.conllu").write_text(
        "1\tIda\t_\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tsings\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    )
    tables = '[links]\ntrain = "links"\n[[treebank]]\nlang = "en"\ntrain = "trees.conllu"\n'
    path = recipe(model(link_width=32, parser_width=32) + tables, epochs=2)
    assert "tiny: " in run_on_pretend_device(
        "train", path, "--data-dir", tmp_path, "--output", tmp_path / "m"
    )
