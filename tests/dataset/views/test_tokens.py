import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from comealps_datasets import CoreferenceCollator, InputError, annotate, token_view
from tests.support.translation_models import tokenizer_of

pytestmark = pytest.mark.model

SOURCE = ["Ida bought a lamp.", "It broke.", "She threw it away."]
TARGET = ["艾达买了一盏灯。", "它坏了。", "她把它扔了。"]


@pytest.fixture(scope="module")
def documents():
    return annotate(SOURCE, TARGET, target_lang="zh", progress=False)


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base")


@pytest.fixture(scope="module")
def byte_level():
    """`datasets` hashes the tokenizer in each call, which takes seconds for a multilingual vocabulary."""
    return AutoTokenizer.from_pretrained("FacebookAI/roberta-base")


def links(tokenizer, row, side):
    ids = row["input_ids" if side == "input" else "labels"]
    return [
        tuple(tokenizer.decode(ids[a:b]).strip() for a, b in (link[:2], link[2:]))
        for link in row[f"{side}_links"]
    ]


def test_links_and_chain_numbers_on_both_sides(documents, tokenizer):
    row = token_view(documents, tokenizer, k=2, prefix="translate: ")[2]
    assert tokenizer.decode(row["input_ids"], skip_special_tokens=True) == "translate: " + " ".join(SOURCE)
    assert links(tokenizer, row, "input") == [("It", "a lamp"), ("She", "Ida"), ("it", "It")]
    found = links(tokenizer, row, "label")
    assert len(found) == 3 and "它" in found[0][0] and "一盏灯" in found[0][1]
    for ours, theirs in zip(row["input_links"], row["label_links"], strict=True):
        assert row["input_clusters"][ours[0]] == row["label_clusters"][theirs[0]] >= 0


def test_a_byte_level_tokenizer_in_the_other_direction_on_a_stream(documents, byte_level):
    options = {"k": 1, "reverse": True, "target_context": False}
    rows = list(token_view(documents.to_iterable_dataset(), byte_level, **options))
    assert rows == list(token_view(documents, byte_level, **options))
    assert links(byte_level, rows[1], "input") == [("它", "一盏灯")]
    assert byte_level.decode(rows[1]["labels"], skip_special_tokens=True) == SOURCE[1]


@settings(max_examples=8)
@given(st.integers(3, 22))
def test_truncation_drops_the_oldest_context_and_leaves_no_half_link(documents, byte_level, limit):
    for row in token_view(documents, byte_level, max_length=limit):
        assert max(len(row["input_ids"]), len(row["labels"])) <= limit
        text, whole = (
            byte_level.decode(row["input_ids"], skip_special_tokens=True),
            SOURCE[: row["segment"] + 1],
        )
        assert whole[-1].startswith(text) or text in [" ".join(whole[first:]) for first in range(3)]
        assert set(links(byte_level, row, "input")) <= {("It", "a lamp"), ("She", "Ida"), ("it", "It")}


def test_the_collator_pads_and_makes_matrices(documents, byte_level):
    first, second, _ = token_view(documents, byte_level)
    batch = CoreferenceCollator(byte_level)([first, second])
    assert batch["labels"][0, -1] == -100 and batch["input_clusters"][0, -1] == -1
    assert batch["attention_mask"].sum(1).tolist() == [len(first["input_ids"]), len(second["input_ids"])]
    ((start, _, *antecedent),) = second["input_links"]
    assert batch["input_links"].nonzero().tolist() == [[1, start, token] for token in range(*antecedent)]


def test_bad_arguments_are_named(documents, tokenizer):
    with pytest.raises(InputError, match="tokenizer of transformers"):
        token_view(documents, str.split)
    with pytest.raises(InputError, match="has no source_mentions"):
        token_view(documents.remove_columns("source_mentions"), tokenizer)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        ("nllb", ["eng_Latn", "deu_Latn"]),
        ("mbart50", ["en_XX", "de_DE"]),
        ("m2m100", ["__en__", "__de__"]),
        ("marian", None),
    ],
)
def test_a_translation_models_tokenizer_gets_its_languages_and_may_be_slow(tmp_path, kind, codes, reverse):
    texts = ["Ida bought a lamp.", "It broke."], ["Ida kaufte eine Lampe.", "Sie zerbrach."]
    tokenizer, order = tokenizer_of(kind, tmp_path), -1 if reverse else 1
    row = token_view(annotate(*texts, target_lang="de", progress=False), tokenizer, reverse=reverse)[1]
    expected = [[("It", "a lamp")], [("Sie", "eine Lampe")]]
    assert [links(tokenizer, row, side) for side in ("input", "label")] == expected[::order]
    if codes:
        assert tokenizer.convert_ids_to_tokens([row["input_ids"][0], row["labels"][0]]) == codes[::order]
        assert tokenizer.tgt_lang != codes[1].strip("_")  # the caller's own is as it was


def test_a_code_that_the_caller_chose_for_the_language_stays(documents, tmp_path):
    tokenizer = tokenizer_of("nllb", tmp_path)
    assert tokenizer.decode(token_view(documents, tokenizer)[0]["labels"][0]) == "zho_Hans"
    tokenizer.tgt_lang = "zho_Hant"
    assert tokenizer.decode(token_view(documents, tokenizer)[0]["labels"][0]) == "zho_Hant"
