import datasets
import pytest
from comealps_builders import Iwslt17, Ntrex

from comealps_datasets.pipeline import batches
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.settings import Settings


@pytest.fixture
def ntrex(tmp_path):
    """Makes a builder over a two-line stand-in for NTREX with the given translation."""

    def builder(translation="Ida ging.\nSie lief nach Hause.\n", documents=1, **options):
        folder = tmp_path / "ntrex"
        folder.mkdir(exist_ok=True)
        (folder / "newstest2019-src.eng.txt").write_text("Ida left.\nShe ran home.\n" * documents)
        (folder / "newstest2019-ref.deu.txt").write_text(translation * documents)
        (folder / "DOCUMENT_IDS.tsv").write_text("".join(f"d{n}\n" * 2 for n in range(documents)))
        return Ntrex(
            config_name="ntrex-en-deu", data_dir=tmp_path, cache_dir=str(tmp_path / "cache"), **options
        )

    return builder


@pytest.mark.model
def test_a_builder_gives_the_annotated_dataset(ntrex):
    builder = ntrex()
    assert isinstance(builder, datasets.DatasetBuilder) and builder.config.name == "ntrex-en-de"
    builder.download_and_prepare()
    (row,) = builder.as_dataset()["test"]
    assert [mention["text"] for mention in row["source_mentions"]] == ["Ida", "She"]
    assert [mention["text"] for mention in row["target_mentions"]] == ["Ida", "Sie"]


@pytest.mark.model
def test_a_split_is_streamed_and_not_held(ntrex, monkeypatch):
    taken = []

    def annotate(_, documents):
        taken.extend(documents)
        return batches.Finished(documents, [False] * len(documents), {})

    monkeypatch.setattr(batches, "annotate", annotate)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1000)
    stream = ntrex(documents=200).as_streaming_dataset("test")
    assert next(iter(stream))["doc_id"] == "d0"
    assert len(taken) < 50
    assert [row["doc_id"] for row in stream] == [f"d{n}" for n in range(200)]


@pytest.mark.model
def test_a_mistake_in_the_text_is_our_own_error(ntrex):
    with pytest.raises(InputError, match="has 1 line"):
        ntrex("Ida ging.\n").download_and_prepare()


@pytest.mark.model
def test_the_cache_folder_changes_with_the_text_and_the_settings(ntrex):
    folder = ntrex().cache_dir
    assert ntrex().cache_dir == folder
    assert ntrex("Ida ging.\nSie rannte heim.\n").cache_dir != folder
    assert ntrex(settings=Settings(tokenized=True)).cache_dir != folder


def test_a_builder_lists_its_own_configs(tmp_path):
    with pytest.raises(InputError, match="choose from: iwslt17-en-fr, iwslt17-en-de"):
        Iwslt17(config_name="ntrex-en-de", data_dir=tmp_path)
