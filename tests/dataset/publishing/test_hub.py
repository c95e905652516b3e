"""`publish` and reading from the Hub, with the real clients against the stand-in on loopback."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from unittest.mock import Mock

import pyarrow.parquet as pq
import pytest
from huggingface_hub import constants, snapshot_download

from comealps_datasets.cli.main import main
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.dataset.publishing import commits
from comealps_datasets.dataset.publishing.hub import publish
from comealps_datasets.dataset.publishing.release import get
from comealps_datasets.dataset.schema.features import to_row
from comealps_datasets.dataset.schema.standoff import without_text
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.store.validation import validate
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.errors import InputError, ModelError
from tests.support.standin_hub import Repository, serving

REPO, TED = "ns/comealps", "iwslt17-en-fr"
CODE = "https://example.org/ida/comealps"


@pytest.fixture
def hub(tmp_path):
    with serving(tmp_path) as hub:
        yield hub


def rows_on(hub, config):
    files = hub.repositories[REPO].files
    paths = sorted(path for path in files if path.startswith(f"data/{config}/") and path.endswith(".parquet"))
    return [row for path in paths for row in pq.ParquetFile(io.BytesIO(files[path])).read().to_pylist()]


def command(*arguments):
    return main([str(argument) for argument in arguments])


LOAD = """
import json, datasets
datasets.config.USE_PARQUET_EXPORT = False
loaded = datasets.load_dataset("ns/comealps", "iwslt17-en-fr")
streamed = datasets.load_dataset("ns/comealps", split="test", streaming=True)
print(json.dumps([loaded.num_rows, loaded["test"][0], list(streamed)]))
"""


def test_what_is_published_loads_and_streams_from_an_empty_cache(hub, talks, info, document, tmp_path):
    write_config(talks[0], info("ntrex-en-fr", corpus="ntrex"), {"test": [document("n")]})
    assert command("publish", REPO, "--dataset", talks[0]) == 0
    assert hub.routes_asked.count("commit") == 1
    caches = {name: str(tmp_path / "empty") for name in ("HF_HOME", "HF_HUB_CACHE", "HF_DATASETS_CACHE")}
    result = subprocess.run(
        [sys.executable, "-c", LOAD], env=os.environ | caches, cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == [
        {"test": 2, "validation": 1},
        without_text(to_row(document("1"))),
        [to_row(document("n"))],
    ]


@pytest.mark.parametrize(
    ("changes", "with_text", "has_text"),
    [
        ({"corpus": "iwslt17", "license": "cc-by-nc-nd-3.0"}, False, False),
        ({"corpus": "wmt24", "license": "other"}, False, False),
        ({"corpus": "iwslt17"}, True, True),
        ({"corpus": "ntrex"}, False, True),
        ({"corpus": "custom"}, False, False),
        ({"corpus": "custom", "license": "CC BY 4.0"}, False, True),
        ({"corpus": "custom", "license": "MIT License"}, False, True),
        ({"corpus": "custom", "license": "All rights reserved"}, False, False),
        ({"corpus": "custom", "license": "none"}, False, False),
        ({"corpus": "custom", "license": "cc-by-nc-nd-4.0"}, False, False),
        ({"corpus": "custom", "license": "MIT, for the code only"}, False, False),
        ({"corpus": "another package's", "license": "other"}, False, False),
    ],
)
def test_the_licence_decides_whether_text_goes_up(
    hub, tmp_path, info, document, changes, with_text, has_text
):
    write_config(tmp_path / "out", info(**changes), {"test": [document()]})
    assert publish(tmp_path / "out", REPO, with_text=with_text).has_text == {"talks": has_text}
    (row,) = rows_on(hub, "talks")
    assert row.keys() == to_row(document()).keys()
    assert len(hub.large_files) == 1
    assert ("une lampe" in str(row), "Rain" in str(row)) == (has_text, has_text)
    assert validate(REPO).problems == []


def test_a_stand_off_card_opens_with_the_command_that_restores_the_text(hub, talks, tmp_path, contents):
    built, data = talks
    assert command("publish", REPO, "--dataset", built, "--code-url", CODE) == 0
    first_block = hub.repositories[REPO].files["README.md"].decode().partition("\n---\n")[2].split("```")[1]
    assert first_block == f"sh\npip install git+{CODE}\ncomealps get {TED} --from {REPO}\n"
    with pytest.raises(InputError, match=f"first run `comealps get {TED} --from {REPO}`"):
        StoredDataset(REPO).documents(TED, "test")
    assert command("get", TED, "--from", REPO, "--data-dir", data, "--output", tmp_path / "got") == 0
    assert contents(tmp_path / "got") == contents(built)


def test_the_codes_address_is_the_installations_or_else_the_hubs(hub, folder, monkeypatch, caplog):
    def published(installed):
        monkeypatch.setattr("comealps_datasets.dataset.publishing.hub.code_address", lambda _: installed)
        publish(folder, REPO)
        return re.findall("pip install (.*)", hub.repositories[REPO].files["README.md"].decode())

    assert published(None) == [] and "--code-url" in caplog.text
    assert published(CODE) == published(None) == [CODE]


def test_a_config_with_text_needs_no_corpus(hub, folder, tmp_path, contents):
    publish(folder, REPO, with_text=True)
    get("talks", tmp_path / "got", origin=REPO)
    assert contents(tmp_path / "got") == contents(folder)
    assert command("view", "talks", "--dataset", REPO, "--output", tmp_path) == 0


def test_nothing_is_written_when_nothing_changed(hub, folder, capsys):
    publish(folder, REPO)
    hub.routes_asked.clear()
    assert command("publish", REPO, "--dataset", folder) == 0
    assert set(hub.routes_asked) <= {"info", "resolve"}
    assert "up to date" in capsys.readouterr().out


def test_other_configs_and_files_stay_and_replaced_files_go(hub, folder, talks, info, document):
    publish(talks[0], REPO)
    publish(folder, REPO)
    repository = hub.repositories[REPO]
    repository.commit(repository.files | {"data/talks/notes.txt": b"mine"})
    before = repository.files
    write_config(folder, info(), {"test": [document("7")]})
    result = publish(folder, REPO)
    assert result.kept == [TED] and len(result.removed) == 2
    assert repository.files.keys() == (before.keys() - result.removed) | set(result.uploaded)
    assert [row["doc_id"] for row in rows_on(hub, "talks")] == ["7"]
    assert validate(REPO).documents == {(TED, "test"): 2, (TED, "validation"): 1, ("talks", "test"): 1}


def test_a_split_that_only_the_hub_has_stays(hub, folder, info, document, load, tmp_path):
    publish(folder, REPO)
    write_config(other := tmp_path / "other", info(), {"train": [document()]})
    assert publish(other, REPO, overwrite=True).dropped == []
    assert (report := validate(REPO)).problems == []
    assert report.documents == {("talks", "test"): 2, ("talks", "train"): 1}
    clone = snapshot_download(REPO, repo_type="dataset", local_dir=tmp_path / "clone")
    assert load(clone, "talks").num_rows == {"test": 2, "train": 1}


def test_a_split_that_could_not_stand_beside_the_hubs_is_refused(hub, folder, info, document, tmp_path):
    publish(folder, REPO, with_text=True)
    write_config(tmp_path / "same", info(), {"train": [document("a")]})
    with pytest.raises(InputError, match="'a' is used twice"):
        publish(tmp_path / "same", REPO, with_text=True)
    write_config(tmp_path / "german", info(target_lang="de"), {"train": [document()]})
    with pytest.raises(InputError, match="is custom en-fr, not custom en-de"):
        publish(tmp_path / "german", REPO)
    assert publish(tmp_path / "german", REPO, overwrite=True).dropped == [("talks", "test")]


def test_a_version_1_split_on_the_hub_is_upgraded_beside_a_new_one(
    hub, v1, contents, info, document, tmp_path
):
    hub.repositories[REPO] = Repository()
    hub.repositories[REPO].commit(contents(v1("stand-off")))
    write_config(tmp_path / "new", info("stories-en-fr"), {"train": [document()]})
    publish(tmp_path / "new", REPO)
    assert ["speakers" in row for row in rows_on(hub, "stories-en-fr")] == [True] * 6
    assert validate(REPO).problems == []


def test_corrections_on_the_hub_are_replaced_only_by_a_folder_that_has_them(hub, folder, tmp_path, untag):
    other = shutil.copytree(folder, tmp_path / "other")
    publish(untag(folder, "Ida"), REPO)
    with pytest.raises(InputError, match=r"corrections.*--overwrite"):
        publish(other, REPO)
    with pytest.raises(InputError, match=r"corrections.*--overwrite"):
        publish(untag(other, "une lampe"), REPO)
    publish(untag(folder, "Elle"), REPO)
    assert command("publish", REPO, "--dataset", other, "--overwrite") == 0
    assert len(rows_on(hub, "talks")[0]["target_mentions"]) == 3


TMX = """<tmx><body>{}</body></tmx>"""
UNIT = """<tu><prop type="x-filename">C:\\Clients\\Dismissal{0}.docx</prop>
<tuv xml:lang="en"><seg>Ida {1}. She sat.</seg></tuv>
<tuv xml:lang="pt-BR"><seg>Ida veio. Ela sentou.</seg></tuv>
<tuv xml:lang="pt-PT"><seg>A Ida veio. Sentou-se.</seg></tuv></tu>"""


@pytest.mark.model
def test_a_private_corpus_goes_up_without_its_names_and_gets_them_back_from_its_files(request, cli):
    units = [UNIT.format(number, verb) for number, verb in enumerate(("came", "left", "came"))]
    Path("Dismissal.tmx").write_text(TMX.format("".join(units)))
    documents = read_parallel("Dismissal.tmx", source_lang="en", target_lang="pt-BR")
    chains = {d.doc_id: {"1": {"0-3": {"text": "Ida"}, "10-13": {"text": "She"}}} for d in documents}
    Path("Dismissal.json").write_text(json.dumps(chains))
    tools = "--coreference", "file:Dismissal.json", "--method", "coref"
    cli("annotate", "--file-source", "Dismissal.tmx", "--target", "pt-BR", *tools, "--license", "proprietary")
    config, hub = "custom-en-pt_BR", request.getfixturevalue("hub")  # only now, since it has no models
    own = list(StoredDataset("comealps").rows(config, "test"))
    cli("publish", REPO)
    texts = [data for path, data in hub.repositories[REPO].files.items() if not path.endswith(".parquet")]
    public = str([texts, rows_on(hub, config)])
    digests = [mention["mention_id"][-12:] for row in own for mention in row["source_mentions"]]
    assert [word for word in ("Dismissal", "Clients", "She sat", *digests) if word in public] == []
    assert validate(REPO).problems == []

    Path("copy.tmx").write_text(TMX.format("".join([units[1], units[0], units[2]])))
    cli("get", config, "--from", REPO, "--file-source", "copy.tmx", "--output", "got")
    for row in own:
        row["source_mentions"] = [m | {"resolvers": ["file:HIDDEN"]} for m in row["source_mentions"]]
    assert list(StoredDataset("got").rows(config, "test")) == own
    error = cli("get", config, "--from", REPO, "--file-source", "copy.tmx", "--target", "pt-PT", fails=True)
    assert "is not the text that was annotated" in error


def test_a_translation_model_comes_from_one_commit_and_nobody_is_asked_to_convert_it(
    hub, v1, contents, monkeypatch
):
    from transformers import T5Config, T5ForConditionalGeneration, modeling_utils

    from comealps_datasets.evaluation.translators.loading import load_translator
    from comealps_datasets.evaluation.translators.task import Task

    def load():
        return load_translator("ns/model", Task("en", "de"), "cpu", "fp32", Cache(None))

    monkeypatch.setattr(modeling_utils, "auto_conversion", conversion := Mock())
    config = T5Config(vocab_size=9, d_model=4, d_ff=4, d_kv=2, num_layers=1, decoder_start_token_id=0)
    T5ForConditionalGeneration(config).save_pretrained(model := v1("encoder"))
    files, repository = contents(model), hub.repositories.setdefault("ns/model", Repository())
    repository.commit({name.replace("model.safetensors", "pytorch_model.bin"): files[name] for name in files})
    with pytest.raises(ModelError, match="no safetensors weights"):
        load()
    conversion.assert_not_called()
    shutil.rmtree(constants.HF_HUB_CACHE)
    first = repository.commit(files)
    load()
    repository.commit(files | {"model.safetensors": b"later"})
    assert load().fingerprint()["revision"] == first


def test_a_path_stays_hidden_where_the_text_goes_up(hub, tmp_path, info, document):
    write_config(tmp_path / "out", info(license="cc0"), {"test": [document("C:\\Clients\\a.docx")]})
    assert publish(tmp_path / "out", REPO).has_text == {"talks": True}
    public = str([hub.repositories[REPO].files, rows_on(hub, "talks")])
    assert "une lampe" in public and "Clients" not in public and validate(REPO).problems == []


def test_a_gated_dataset_says_to_request_access(hub, folder):
    publish(folder, REPO)
    hub.repositories[REPO].gated = True
    with pytest.raises(InputError, match="request access"):
        get("talks", folder, origin=REPO)


def test_a_version_1_folder_goes_up_as_it_is_with_text_and_upgraded_without(hub, v1, contents):
    folder = v1("dataset")
    publish(folder, REPO, with_text=True)
    assert contents(folder / "data").items() == {
        (path.removeprefix("data/"), content)
        for path, content in hub.repositories[REPO].files.items()
        if path.startswith("data/")
    }
    assert validate(REPO).problems == []
    publish(folder, REPO, configs=["stories-en-fr"])
    assert "speakers" in rows_on(hub, "stories-en-fr")[0]
    assert validate(REPO).problems == []


def test_each_config_of_a_version_1_repository_keeps_the_features_of_its_files(
    hub, v1, folder, contents, load
):
    repository = hub.repositories[REPO] = Repository()
    repository.commit(contents(old := v1("stand-off")))
    assert publish(folder, REPO).kept == ["stories-en-fr"]
    assert validate(REPO).problems == []
    clone = Path(snapshot_download(REPO, repo_type="dataset", local_dir=folder.with_name("clone")))
    assert list(load(clone, "stories-en-fr", split="test")) == list(load(old, "stories-en-fr", split="test"))
    assert load(clone, "talks", split="test")[0]["speakers"] == [None] * 3


def test_get_joins_a_version_1_stand_off_repository_to_its_text(hub, v1, contents, cli):
    hub.repositories[REPO] = Repository()
    hub.repositories[REPO].commit(contents(v1("stand-off")))
    inputs = v1("inputs")
    files = {"--file-source": "stories.en", "--file-target": "stories.fr", "--doc-ids": "stories.ids"}
    flags = [word for flag, name in files.items() for word in (flag, inputs / name)]
    cli("get", "stories-en-fr", "--from", REPO, "--split", "test", *flags)
    got, old = (StoredDataset(name).rows("stories-en-fr", "test") for name in ("comealps", v1("dataset")))
    assert list(got) == list(old)
    assert "- Preset: `default`\n" in Path("comealps/README.md").read_text("utf-8")


def test_the_demo_goes_up_only_when_it_is_named(hub, tmp_path, info, document):
    write_config(tmp_path / "out", info("demo-en-fr", corpus="demo"), {"test": [document()]})
    with pytest.raises(InputError, match="only the demo"):
        publish(tmp_path / "out", REPO)
    write_config(tmp_path / "out", info(), {"test": [document()]})
    assert list(publish(tmp_path / "out", REPO).has_text) == ["talks"]
    assert command("publish", REPO, "--dataset", tmp_path / "out", "--configs", "demo-en-fr") == 0
    assert StoredDataset(REPO).configs == ["demo-en-fr", "talks"]


def test_a_dry_run_needs_no_token_and_foretells_the_commit(hub, folder, monkeypatch):
    with monkeypatch.context() as anonymous:
        anonymous.delenv("HF_TOKEN")
        plan = publish(folder, REPO, dry_run=True, tag="v1")
        with pytest.raises(InputError, match="needs a token"):
            publish(folder, REPO)
    assert hub.repositories == hub.large_files == {}
    publish(folder, REPO)
    assert {*plan.uploaded, ".gitattributes"} == hub.repositories[REPO].files.keys()


def test_private(hub, folder, monkeypatch):
    assert command("publish", REPO, "--dataset", folder, "--private") == 0
    publish(folder, "ns/open")
    assert [repository.private for repository in hub.repositories.values()] == [True, False]
    with pytest.raises(InputError, match="exists and is public"):
        publish(folder, "ns/open", private=True)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(InputError, match="no dataset ns/comealps that you may use"):
        get("talks", folder, origin=REPO)


def test_a_tag_keeps_its_content(hub, folder, info, document):
    assert command("publish", REPO, "--dataset", folder, "--tag", "v1.0") == 0
    publish(folder, REPO, tag="v1.0")
    write_config(folder, info(), {"test": [document("7")]})
    with pytest.raises(InputError, match=r"already has a tag v1\.0"):
        publish(folder, REPO, tag="v1.0")
    publish(folder, REPO)
    publish(folder, REPO, tag="v2")
    for tag, expected in (("v1.0", ["test-hidden-1", "test-hidden-2"]), ("v2", ["7"])):
        assert [row["doc_id"] for row in StoredDataset(f"{REPO}@{tag}").rows("talks", "test")] == expected


@pytest.mark.parametrize("exists", [False, True])
def test_a_refused_token_is_explained_and_never_shown(hub, folder, monkeypatch, capsys, caplog, exists):
    if exists:
        publish(folder, REPO)
    before = {name: dict(repository.commits) for name, repository in hub.repositories.items()}
    monkeypatch.setenv("HF_TOKEN", "hf_refused_secret")
    capsys.readouterr()
    assert command("publish", REPO, "--dataset", folder, "--with-text") == 1
    out, err = capsys.readouterr()
    assert err.startswith("error: ") and "hf auth login" in err and err.count("\n") == 1
    assert "secret" not in out + err + caplog.text
    assert {name: repository.commits for name, repository in hub.repositories.items()} == before


@pytest.mark.parametrize("route", ["validate", "preupload", "batch", "upload", "commit"])
def test_a_server_error_half_way_leaves_the_earlier_revision_whole(
    hub, folder, info, document, capsys, route
):
    publish(folder, REPO)
    earlier = hub.repositories[REPO].head
    write_config(folder, info(), {"test": [document("7")], "train": [document("8")]})
    statuses = iter([None] if route == "upload" else [])  # the first of the two files gets through
    hub.interference[route] = lambda: next(statuses, 500)
    assert command("publish", REPO, "--dataset", folder) == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith("error: ")
    assert hub.repositories[REPO].head == earlier
    report = validate(REPO)
    assert (report.problems, report.documents) == ([], {("talks", "test"): 2})
    hub.interference.clear()
    publish(folder, REPO)
    assert [row["doc_id"] for row in rows_on(hub, "talks")] == ["7", "8"]


def test_a_commit_that_came_meanwhile_is_not_overwritten(hub, folder):
    publish(folder, REPO)
    repository = hub.repositories[REPO]

    def someone_else_commits():
        repository.commit(repository.files | {"README.md": b"Theirs"})

    hub.interference["commit"] = someone_else_commits
    with pytest.raises(InputError, match="changed on the Hub meanwhile"):
        publish(folder, REPO, with_text=True)
    assert repository.files["README.md"] == b"Theirs"


@pytest.fixture
def large(tmp_path, info, document, monkeypatch):
    """Writes a config that takes three commits: three splits, a manifest and the card, two at a time."""
    monkeypatch.setattr(commits, "FILES_IN_A_COMMIT", 2)

    def write(edition):
        write_config(
            tmp_path / edition, info(corpus="wmt24"), {split: [document(edition + split)] for split in "xyz"}
        )
        return tmp_path / edition

    return write


def ids_at(revision):
    stored = StoredDataset(f"{REPO}@{revision}")
    splits = [(config, split) for config in stored.configs for split in stored.manifest(config).splits]
    return [row["doc_id"] for split in splits for row in stored.rows(*split)]


def test_a_large_change_takes_several_commits_and_each_is_one_whole_edition(hub, large, load, tmp_path):
    publish(large("old"), REPO)
    publish(large("new"), REPO, tag="v2")
    repository = hub.repositories[REPO]
    changes = [{path for path, _ in a.items() ^ b.items()} for a, b in pairwise(repository.commits.values())]
    assert max(map(len, changes)) == 2
    _, *revisions = repository.commits
    old, new = ["oldx", "oldy", "oldz"], ["newx", "newy", "newz"]
    assert list(map(ids_at, revisions)) == [[], [], old, old, old, new, new, new]
    assert (len(repository.files), repository.tags) == (6, {"v2": repository.head})
    half = snapshot_download(REPO, repo_type="dataset", revision=revisions[1], local_dir=tmp_path / "half")
    with pytest.raises(FileNotFoundError, match="not-published-yet"):
        load(half)


@pytest.mark.parametrize(("earlier", "commits_made"), [(False, 1), (True, 1), (True, 2), (True, 4)])
def test_an_interrupted_publication_goes_on_where_it_stopped(hub, large, earlier, commits_made):
    if earlier:
        publish(large("old"), REPO)
    statuses = iter([None] * commits_made)
    hub.interference["commit"] = lambda: next(statuses, 500)
    with pytest.raises(InputError):
        publish(new := large("new"), REPO)
    hub.interference.clear()
    arrived = hub.repositories[REPO].files.keys() - {"README.md"}
    assert arrived.isdisjoint(publish(new, REPO).uploaded)
    assert ids_at("main") == ["newx", "newy", "newz"] and len(hub.repositories[REPO].files) == 6


@pytest.mark.parametrize("commits_made", [1, 3])
def test_a_publisher_who_comes_between_the_commits_loses_nothing(hub, large, commits_made):
    publish(large("old"), REPO)
    repository, turns = hub.repositories[REPO], iter(range(9))
    theirs = repository.files

    def the_old_edition_is_published_again():
        if next(turns) == commits_made:
            repository.commit(theirs)

    hub.interference["commit"] = the_old_edition_is_published_again
    with pytest.raises(InputError, match="changed on the Hub meanwhile"):
        publish(large("new"), REPO)
    assert repository.files == theirs


def test_a_publisher_who_creates_the_repository_first_keeps_their_config(hub, folder, v1, contents):
    def they_are_quicker():
        hub.repositories[REPO] = Repository()
        hub.repositories[REPO].commit(contents(v1("stand-off")))

    hub.interference["create"] = they_are_quicker
    assert publish(folder, REPO).kept == ["stories-en-fr"]


def test_another_dataset_is_never_overwritten_but_an_empty_one_is_used(hub, folder):
    repository = hub.repositories[REPO] = Repository()
    repository.commit({"README.md": b"# Someone's work\n"})
    with pytest.raises(InputError, match="not the card of a COME-ALPs dataset"):
        publish(folder, REPO)
    repository.commit({"README.md": b"---\nlicense: mit\n---\n"})
    assert publish(folder, REPO).commit_url.endswith(repository.head)


@pytest.mark.parametrize(
    ("repo_id", "options", "message"),
    [
        ("comealps", {}, "NAMESPACE/NAME"),
        ("ns/a--b", {}, "cannot name a dataset"),
        (REPO, {"tag": "v 1"}, "cannot name a tag"),
        (REPO, {"configs": ["talk"]}, "did you mean 'talks'"),
    ],
)
def test_bad_arguments_are_refused_before_the_hub_is_asked(hub, folder, repo_id, options, message):
    with pytest.raises(InputError, match=message):
        publish(folder, repo_id, **options)
    assert hub.routes_asked == []


def test_a_damaged_dataset_does_not_go_up(hub, folder):
    next(folder.rglob("*.parquet")).write_bytes(b"PAR1")
    with pytest.raises(InputError, match="not valid"):
        publish(folder, REPO)
    assert hub.routes_asked == []


def test_a_hub_that_does_not_answer(hub, folder):
    hub.shutdown()
    hub.server_close()
    for attempt in (lambda: publish(folder, REPO), lambda: get("talks", folder, origin=REPO)):
        with pytest.raises(InputError, match="cannot reach ns/comealps"):
            attempt()
