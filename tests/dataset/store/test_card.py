import json
import re
from pathlib import Path

import pytest
from huggingface_hub import DatasetCard
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from comealps_datasets.corpus.downloads.registry import find_corpus, known_configs
from comealps_datasets.dataset.schema.features import COLUMNS, SCHEMA
from comealps_datasets.dataset.schema.manifest import ConfigInfo, Manifest, Split
from comealps_datasets.dataset.schema.statistics import Statistics
from comealps_datasets.dataset.store import card, quality
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.dataset.store.licenses import hub_license, license_metadata
from comealps_datasets.pipeline import batches
from comealps_datasets.pipeline.annotation import Pipeline

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def card_of(**changes):
    fields = {"corpus": "custom", "source_lang": "en", "target_lang": "fr", "settings": {"alpha": 0.5}}
    info = ConfigInfo(name="talks", **fields | changes)
    split = Split(info=info, statistics=Statistics(), files=[], num_bytes=0)
    return card.render_card([Manifest(name="talks", splits={"test": split})]).partition("\n---\n")[2]


def test_metadata(folder, info, document):
    ted = info(
        "iwslt17-en-no", corpus="iwslt17", target_lang="no", license=find_corpus("iwslt17-en-fr").license
    )
    write_config(folder, ted, {"test": [document()]})
    data = DatasetCard.load(folder / "README.md").data
    assert data.language == ["en", "fr", "no"]
    assert data.license == ["cc-by-nc-nd-3.0", "unknown"] and "license_name" not in data
    assert "Licence of the text: cc-by-nc-nd-3.0. The" in (folder / "README.md").read_text("utf-8")
    assert (data.annotations_creators, data.size_categories) == (["machine-generated"], ["n<1K"])
    assert [[field["name"] for field in config["features"]] for config in data.dataset_info] == [
        SCHEMA.names
    ] * 2


def test_seventy_configs_have_a_default_with_text_and_a_short_card():
    def manifest(corpus):
        form = "text" if corpus.corpus == "wmt24pp" else "stand-off"
        split = Split(info=ConfigInfo.of(corpus), statistics=Statistics(), form=form, files=[], num_bytes=0)
        return Manifest(name=corpus.name, splits={"test": split})

    names = [name for name in known_configs() if not name.startswith("ntrex")]
    metadata, prose = card.split_card(card.render_card(map(manifest, map(find_corpus, names)), "ns/name"))
    assert len(metadata["configs"]) > 70
    assert [c["config_name"] for c in metadata["configs"] if c.get("default")] == ["wmt24pp-en-fr"]
    assert 'load_dataset("ns/name", "wmt24pp-en-fr", split="test")' in prose.split("```")[1]
    offers = re.findall(r"\| (included|\*\*not included\*\*) \| (.*) \|", prose)
    has_text = {name: word == "included" for word, own in offers for name in re.findall("`(.*?)`", own)}
    assert has_text == {name: name.startswith("wmt24pp") for name in names}
    assert re.search(r"not measured\*\* for Bangla, .*, Zulu: ", prose)
    assert "share only some" in prose and "WMT24++ are under Apache-2.0" in prose
    assert re.sub(r"(?s)<details>.*?</details>", "", prose).count("\n") < 300


def test_statistics_are_those_of_the_rows(folder):
    text = (folder / "README.md").read_text(encoding="utf-8")
    assert "| `talks` | `test` | 2 | 6 | 32 | 4 | 10 | 4 | 8 |\n" in text
    assert "| 80.0% | unaligned 2 | poor\\_alignment 2 | clipped 2 |\n" in text


def test_every_field_and_value_is_explained():
    text = card_of()
    fields = [field for column in COLUMNS for field in (column, *column.fields)]
    assert [field.name for field in fields if f"\n| `{field.name}` |" not in text] == []
    statuses = [value for f in fields if f.name in ("projection", "segment_flags") for value in f.choices]
    assert [value for value in statuses if text.count(f"`{value}`") < 2] == []


def test_the_manual_has_the_fields_of_the_card():
    manual = (Path(__file__).parents[3] / "docs/dataset.md").read_text("utf-8")
    documented, generated = (
        re.search(r"## Fields\n.*?\n## ", text, re.DOTALL)[0] for text in (manual, card_of())
    )
    assert documented == generated


def test_the_example_runs_and_its_offsets_are_right(folder, monkeypatch, tmp_path, capsys):
    text = (folder / "README.md").read_text(encoding="utf-8")
    monkeypatch.chdir(folder.parent)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "hf")
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
    assert "a lamp -> une lampe" in capsys.readouterr().out
    segments = re.findall(r"\*(Ida [^*]+)\*", text)
    spans = re.findall(r"`([\w ]+)`, (\d+) to (\d+)", text)
    cut = [segments[index % 2][int(start) : int(end)] for index, (_, start, end) in enumerate(spans)]
    assert cut == [span[0] for span in spans] == ["a lamp", "une lampe", "It", "Elle"]


def test_it_says_what_made_a_config():
    tools = {"resolvers": {"headword": {"revision": "abc"}, "fastcoref": {}}, "aligners": {"embedding": {}}}
    text = card_of(
        corpus="wmt24", tools=tools, command=["comealps", "build", "wmt24-en-fr", "--data-dir", "my data"]
    )
    assert "- Resolvers: merged\n  - fastcoref\n  - headword: revision abc\n- Aligners: not merged\n" in text
    assert "comealps build wmt24-en-fr --data-dir 'my data'" in text
    assert "`validation` is probably nearest" in text and "kocmi2024wmt" in text
    assert "independent implementation" in text


@pytest.mark.parametrize(
    ("flags", "preset", "recorded"),
    [
        ("", "`default`", ""),
        ("--preset fast", "`fast`", " --preset fast"),
        ("--chains pronominal", "`default`, with \\--chains", " --chains pronominal"),
        ("--preset precise --tokenized", "`precise`, with \\--tokenized", " --tokenized --preset precise"),
        ("--preset precise --chains all", "`precise`, with \\--chains", " --chains all --preset precise"),
    ],
)
def test_the_preset_is_named_with_the_settings_beyond_it(cli, monkeypatch, flags, preset, recorded):
    monkeypatch.setattr(Pipeline, "fingerprints", lambda _: {})
    monkeypatch.setattr(batches, "annotate", lambda _, documents: batches.Finished(documents, [False], {}))
    cli("demo", *flags.split())
    text = Path("comealps/README.md").read_text("utf-8")
    assert f"- Preset: {preset}\n" in text and f"\ncomealps demo{recorded}\n" in text


def test_figures_are_given_only_for_what_was_measured(tmp_path, monkeypatch):
    monkeypatch.setattr(quality, "QUALITY", tmp_path / "quality.json")
    entry = {"target_lang": "fr", "settings": {"alpha": 0.5}, "models": {"span_model": {"revision": "a"}}}
    entries = [entry | {"figures": {"Gold": 12.34}}, entry | {"target_lang": "de", "figures": {"Other": 5}}]
    (tmp_path / "quality.json").write_text(json.dumps(entries))
    same = {"tools": {"span_model": {"revision": "a", "precision": "fp32"}}}
    assert "| Gold | 12.3 |" in card_of(**same)
    assert "Other" not in card_of(**same) and "not measured" not in card_of(**same)
    for changes, reason in (
        ({"target_lang": "zh"}, "language pair"),
        ({"source_lang": "de"}, "language pair"),
        ({"settings": {"alpha": 0.9}}, "settings differ"),
        ({"tools": {"span_model": {"revision": "b"}}}, "models differ"),
    ):
        assert reason in card_of(**same | changes) and "12.3" not in card_of(**same | changes)


MARKUP = [
    "<mention>",
    "</script>",
    "&amp;",
    "=1+1",
    "# ",
    "- ",
    "1. ",
    "---",
    "```",
    "~~",
    "|",
    "*",
    "_",
    "\\",
]
MARKUP += ["[a](b)", "![a](b)", "{{ 7 }}", "\n", "\r", "    ", "x"]


@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_what_a_user_wrote_stays_text(written):
    def tokens(value):
        fields = {"description": value, "license": value, "citation": value, "command": [value]}
        return MARKDOWN.parse(card_of(**fields, tools={"resolvers": {value: {"model": value}}}))

    def shape(parsed):
        return [(token.type, [child.type for child in token.children or ()]) for token in parsed]

    parsed = tokens(written)
    assert shape(parsed) == shape(tokens("plain"))
    assert " ".join(written.split()) in [token.children[0].content for token in parsed if token.children]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("CC BY 4.0", "cc-by-4.0"), ("Apache-2.0", "apache-2.0"), ("ours", "other"), (None, "unknown")],
)
def test_licences_become_ids_that_the_hub_accepts(name, expected):
    assert hub_license(name) == expected


@pytest.mark.parametrize(
    ("licenses", "name"),
    [
        ({"wmt24": "other"}, "wmt24-terms"),
        ({"custom": "Our Terms (v1.2), <b>"}, "our-terms-v1.2-b"),
        ({"custom": "仅供研究"}, "custom-terms"),
        ({"wmt24": "other", "custom": "ours", "ntrex": "cc-by-sa-4.0"}, "ours-and-wmt24-terms"),
    ],
)
def test_other_licences_have_a_name_of_the_form_that_the_hub_accepts(info, licenses, name):
    metadata = license_metadata(info(corpus=corpus, license=license) for corpus, license in licenses.items())
    assert "other" in metadata["license"] and metadata["license_name"] == name
