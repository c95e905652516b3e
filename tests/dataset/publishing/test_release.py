"""Stand-off rows and `get`, with a small release made here."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.api.building import build
from comealps_datasets.cli.main import main
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.dataset.publishing import release
from comealps_datasets.dataset.publishing.packed import PackedRelease
from comealps_datasets.dataset.publishing.release import get, write_release
from comealps_datasets.dataset.schema.features import antecedent_ids, to_row
from comealps_datasets.dataset.schema.standoff import pack, unpack
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.reading import StoredDataset
from comealps_datasets.dataset.store.validation import validate
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import PRESETS
from scripts.release import build as script

TED = "iwslt17-en-fr"


@pytest.fixture
def data(talks, tmp_path, monkeypatch):
    """The corpus's folder, with both splits of the talks as the package's release."""
    monkeypatch.setattr(release, "RELEASE", tmp_path / "release")
    monkeypatch.chdir(tmp_path)
    for split in ("test", "validation"):
        write_release(talks[0], TED, split, release.RELEASE)
    return talks[1]


@st.composite
def rows(draw):
    def offsets():
        values = sorted(draw(st.lists(st.integers(0, 99), min_size=4, max_size=4)))
        return dict(zip(("start", "head_start", "head_end", "end"), values, strict=True))

    kinds = st.sampled_from(["pronoun", "name", None])
    mentions = [
        {"mention_id": f"m{index}", "cluster_id": chain, "segment": index // 2, "type": draw(kinds)}
        for index, chain in enumerate(draw(st.text("abc", max_size=6)))
    ]
    projected = [mention for mention in draw(st.permutations(mentions)) if draw(st.booleans())]
    poor = {mention["mention_id"] for mention in mentions if draw(st.booleans())}
    sources = [m | offsets() | ids for m, ids in zip(mentions, antecedent_ids(mentions, poor), strict=True)]
    targets = [m | offsets() for m in projected]
    return {"source_mentions": sources, "target_mentions": targets, "target_only_mentions": [offsets()]}


@given(rows())
def test_packing_loses_nothing(row):
    assert unpack(pack(row)) == row


def test_get_gives_back_the_rows_that_were_built(data, talks, load, capsys):
    assert "lamp" not in str(list(PackedRelease(release.RELEASE).rows(TED, "test")))
    assert main(["get", TED.upper(), "--data-dir", str(data)]) == 0
    assert f'load_dataset("comealps", "{TED}")' in capsys.readouterr().out
    got = load("comealps", TED)
    assert got.num_rows == {"test": 2, "validation": 1}
    for split in got:
        assert list(got[split]) == list(StoredDataset(talks[0]).rows(TED, split))


@pytest.mark.model
def test_the_script_releases_each_split_as_it_is_done(talks, cli, monkeypatch):
    """It starts from a folder that other settings made. `accurate` is given the small resolver, for speed."""
    monkeypatch.setitem(PRESETS, "accurate", {"coreference": ("headword:headword-en",)})
    output, data = talks
    for file in list(data.rglob("*tst2010*")):  # a whole split takes a file of each subset
        text = file.read_text("utf-8")
        for name in (subset.name for subset in find_corpus(TED).subsets["validation"]):
            file.with_name(file.name.replace("tst2010", name)).write_text(
                text.replace('"3"', f'"{name}"'), "utf-8"
            )
    built = []

    def spy(config, *, splits, **options):
        built.extend(splits)
        if built == ["test", "validation"]:
            raise KeyboardInterrupt
        return build(config, splits=splits, **options)

    monkeypatch.setattr(script, "build", spy)
    arguments = [TED, "--data-dir", str(data), "--output", str(output), "--release", "release"]
    with pytest.raises(KeyboardInterrupt):
        script.main(arguments)
    assert list(PackedRelease(Path("release")).manifest(TED).splits) == ["test"]
    script.main(arguments)

    cli("get", TED, "--from", "release", "--data-dir", data)
    made = re.findall(r"(?m)^comealps (build .*)", Path("comealps/README.md").read_text("utf-8"))
    assert made == [f"build {TED} --split {split} --preset accurate" for split in ("test", "validation")]
    cli(*made[0].split(), "--data-dir", data, "--output", "again")
    assert StoredDataset("again").split(TED, "test") == StoredDataset("comealps").split(TED, "test")


def test_a_release_carries_the_annotations_and_the_corpus_gives_title_and_speakers(
    tmp_path, info, full_document
):
    write_config(tmp_path / "built", info(), {"test": [full_document]})
    write_release(tmp_path / "built", "talks", "test", tmp_path / "shared")
    (row,) = PackedRelease(tmp_path / "shared").rows("talks", "test")
    assert (row["title"], row["speakers"], row["target_only_mentions"][0]["text"]) == (None, [None] * 3, None)
    text = Document(doc_id="lamp", title="The lamp", source=full_document.source, target=full_document.target)
    get("talks", tmp_path / "got", origin=tmp_path / "shared", documents=[text])
    assert list(StoredDataset(tmp_path / "got").rows("talks", "test")) == [to_row(full_document)]


def test_get_imports_no_model_library(data):
    program = f"""
import sys
from comealps_datasets.cli.main import main
status = main(["get", "{TED}", "--from", "release", "--data-dir", "data"])
print(status, sorted({{"torch", "transformers"}} & sys.modules.keys()))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.splitlines()[-1:] == ["0 []"], result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gardée", "vendue", "split test, document '2', target segment 1 .*vendue.* not the text"),
        ("</doc>", "<seg>Fin.</seg></doc>", "document '2' has 3 source segments .* but 4"),
    ],
)
def test_text_that_differs_is_named_and_the_other_split_is_written(data, tmp_path, old, new, message):
    (file,) = data.rglob("*tst2017*.fr.xml")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        get(TED, splits=["test"], data_dir=data)
    assert not (tmp_path / "comealps").exists()
    with pytest.raises(InputError, match=f"{message}.*now has validation of {TED}, but no new test$"):
        get(TED, data_dir=data)
    assert validate("comealps").documents == {(TED, "validation"): 1}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("</doc>", "<seg>More.</seg></doc>", "has 4 segments, but 3 were"), ('"2"', '"9"', "no document '2'")],
)
def test_another_edition_of_the_corpus_is_refused(data, old, new, message):
    for file in data.rglob("*tst2017*"):
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        get(TED, data_dir=data)


def test_a_split_whose_files_are_missing_is_left_out(data):
    next(data.rglob("*tst2010*")).unlink()
    with pytest.raises(InputError, match=r"tst2010.*now has test of"):
        get(TED, data_dir=data)
    assert validate("comealps").documents == {(TED, "test"): 2}


def test_a_config_that_fails_does_not_keep_the_next_from_being_written(data, folder, cli):
    write_release(folder, "talks", "test", data / "mixed")
    write_release(data.with_name("built"), TED, "test", data / "mixed")
    arguments = ["--from", data / "mixed", "--data-dir", data, "--output", "got"]
    assert "the text of talks" in cli("get", "talks", TED, *arguments, fails=True)
    assert StoredDataset("got").configs == [TED]


def test_a_pattern_names_several_configs(data, cli):
    cli("get", "IWSLT17-*", "*-fr", "--data-dir", data)
    assert StoredDataset("comealps").configs == [TED]
    assert f"'ntrex-*'; choose from: {TED}" in cli("get", "ntrex-*", fails=True)


def test_language_pairs_share_their_source_and_a_replaced_file_goes(tmp_path, info, analysed):
    def files_after(name, document):
        write_config(tmp_path / "built", info(name), {"test": [document]})
        write_release(tmp_path / "built", name, "test", tmp_path / "release")
        get(name, tmp_path / "got", origin=tmp_path / "release", documents=[document])
        assert list(StoredDataset(tmp_path / "got").rows(name, "test")) == [to_row(document)]
        return [len(list(tmp_path.glob(f"release/{part}-*"))) for part in ("source", "target")]

    unaligned = {"projection": "unaligned", "confidence": None, "target_start": None, "target_end": None}
    other = replace(
        analysed,
        source_mentions=tuple(replace(m, projection="unaligned") for m in analysed.source_mentions),
        target_mentions=(),
        unlinked_pronouns=tuple(
            replace(p, **unaligned, target_text=None) for p in analysed.unlinked_pronouns
        ),
    )
    assert files_after("one", analysed) == [1, 1]
    assert files_after("two", other) == [1, 2]
    assert files_after("two", analysed) == [1, 1]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("release.json", b'"format_version": 2', b'"format_version": 3', "upgrade COME-ALPs"),
        ("release.json", b'"configs"', b"", "release.json is damaged"),
        ("source-*", b"PAR1", b"PAR2", "parquet is damaged"),
    ],
)
def test_a_later_or_damaged_release_is_refused(data, file, old, new, message):
    for path in release.RELEASE.glob(file):
        path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(InputError, match=message):
        get(TED, data_dir=data)


def test_what_is_not_released_says_how_to_build_it(data, talks, tmp_path, monkeypatch, caplog, capsys):
    assert main(["get", TED, "IWSLT17-en-ko", "--data-dir", str(data)]) == 1
    assert f"`comealps build iwslt17-en-ko` (released for iwslt17: {TED})" in capsys.readouterr().err
    assert not (tmp_path / "comealps").exists()
    monkeypatch.setattr(release, "RELEASE", tmp_path / "partial")
    write_release(talks[0], TED, "test", release.RELEASE)
    with pytest.raises(InputError, match=f"`comealps build {TED} --split validation`"):
        get(TED, splits=["validation"], data_dir=data)
    caplog.set_level("INFO", "comealps_datasets")
    assert list(get(TED, data_dir=data)) == ["test"]
    assert f"`comealps build {TED} --split validation`" in caplog.text


def test_a_users_own_corpus_is_joined_to_their_files(tmp_path, info, document, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    documents = [document(f"dev-{number}", subset="dev") for number in (1, 2)]
    write_config(tmp_path / "built", info(), {"test": documents})
    write_release(tmp_path / "built", "talks", "test", tmp_path / "shared")
    for half in (documents[0].source, documents[0].target):
        (tmp_path / half.lang).write_text("\n".join(half.segments * 2) + "\n", "gb18030")
    arguments = ["get", "talks", "--from", "shared"]
    reading = ["--encoding", "gb18030", "--subset", "dev", "--max-segments", "3"]
    assert main(arguments) == main([*arguments, *reading]) == 1
    assert capsys.readouterr().err.count("with --file-source") == 2
    assert main([*arguments, *reading, "--file-source", "en", "--file-target", "fr"]) == 0
    got, built = (list(StoredDataset(name).rows("talks", "test")) for name in ("comealps", "built"))
    assert got == built


def test_a_release_is_never_written_over_its_text(talks):
    with pytest.raises(InputError, match="is a dataset"):
        write_release(talks[0], TED, "test", talks[0] / ".." / "built")
