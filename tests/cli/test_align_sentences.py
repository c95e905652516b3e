import json
from pathlib import Path

import pytest

from comealps_datasets.dataset.publishing.release import write_release
from comealps_datasets.dataset.store.reading import StoredDataset, read_documents

pytestmark = pytest.mark.model

PAIRS = [
    ("Ben bought an old kite at the market.", "Ben kaufte auf dem Markt einen alten Drachen."),
    ("The tax office closes early in August.", ""),
    (
        "He flew it on the beach, and the wind was strong.",
        "Er ließ ihn am Strand steigen. Der Wind war stark.",
    ),
    ("Then the string broke.", "Dann riss die Schnur."),
]


def test_a_text_and_its_translation_are_paired_and_annotated(cli):
    english, german = zip(*PAIRS, strict=True)
    Path("en").write_text(" ".join(english) + "\n\n\u200b\n", encoding="utf-8")
    Path("de").write_text("\n".join(filter(None, german)) + "\n\nJa.\n", encoding="utf-8")
    start = " ".join(english).index("He")
    chain = {"0-3": {"text": "Ben"}, f"{start}-{start + 2}": {"text": "He"}}
    Path("chains.json").write_text(json.dumps({"doc-1": {"1": chain}, "doc-2": {}}))
    files = (
        "--file-source",
        "en",
        "--file-target",
        "de",
        "--target",
        "de",
        "--coreference",
        "file:chains.json",
    )
    assert "give --align-sentences" in cli("annotate", *files, fails=True)
    cli("annotate", *files, "--align-sentences")
    story, wordless = read_documents("comealps", "custom-en-de")
    assert (story.source.segments, story.target.segments) == (english, german)
    assert [(mention.segment, mention.text) for mention in story.target_mentions] == [(0, "Ben"), (2, "Er")]
    assert ("".join(wordless.source.segments), "".join(wordless.target.segments)) == ("\u200b", "Ja.")
    assert "--align-sentences" in StoredDataset("comealps").split("custom-en-de", "test").info.command
    cli("validate")

    write_release(Path("comealps"), "custom-en-de", "test", Path("stand-off"))
    cli("get", "custom-en-de", "--from", "stand-off", "--output", "again", *files[:4])
    assert list(read_documents("again", "custom-en-de")) == [story, wordless]
