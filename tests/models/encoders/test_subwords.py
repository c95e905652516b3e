import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, normalizers, pre_tokenizers
from tokenizers.models import Unigram

from comealps_datasets.models.encoders import subwords as module
from comealps_datasets.models.encoders.subwords import MAX_WORD_SUBWORDS, Subwords
from comealps_datasets.models.encoders.unigram import LargeUnigram
from comealps_datasets.models.files import ModelFiles

MINILM = ModelFiles("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


def unigram(pieces, **options):
    tokenizer = Tokenizer(Unigram([("<s>", 0.0), ("<unk>", 0.0), *pieces.items()], unk_id=1, **options))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    return tokenizer


@given(
    st.dictionaries(st.text("▁abfi", min_size=1, max_size=4), st.integers(-60, -1).map(float), max_size=30),
    st.lists(st.text("abﬁz ", max_size=12), max_size=5),
)
def test_the_pieces_that_occur_give_the_subwords_of_the_whole_vocabulary(pieces, texts):
    whole = unigram(pieces)
    assert LargeUnigram(json.loads(whole.to_str())).encode(texts) == [whole.encode(t).ids for t in texts]


def test_a_vocabulary_with_bytes_or_added_words_is_left_whole(tmp_path):
    plain, added, path = unigram({"a": -1.0}), unigram({"a": -1.0}), tmp_path / "tokenizer.json"
    added.add_tokens(["aa"])
    for tokenizer in (plain, added, unigram({"a": -1.0}, byte_fallback=True)):
        tokenizer.save(str(path))
        assert bool(LargeUnigram.read(path)) == (tokenizer is plain)


@pytest.mark.model
def test_words_of_many_scripts_get_the_librarys_subwords_whether_remembered_or_not(monkeypatch):
    monkeypatch.setattr(module, "_KNOWN_WORDS", 3)
    words = [
        "Straßenbahnhaltestelle",
        "l’été",
        "他们",
        "किताबें",
        "لهم",
        "ﬁn",
        "𠮷𠮷x",
        "\u200b",
        "a</s>",
        "ab" * 90,
    ]
    theirs, ours = Tokenizer.from_file(str(MINILM.path("tokenizer.json"))), Subwords(MINILM)
    theirs.no_padding()
    theirs.encode_special_tokens = True
    expected = [theirs.encode(word, add_special_tokens=False).ids[:MAX_WORD_SUBWORDS] for word in words]
    assert [ours.of(words[:2]), ours.of(words), ours.of(words)] == [expected[:2], expected, expected]
    assert ours.sequence(expected[:1]) == theirs.encode(words[0]).ids
