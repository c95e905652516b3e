import json
import unicodedata

import pytest

from comealps_datasets.records.document import Candidate, Side
from comealps_datasets.records.errors import InputError
from comealps_datasets.tools.resolvers.file import FileResolver

TEXT = Side("en", ("🙂 Zoé left.", "She ran."))
CLUSTERS = {"1": {"12-15": {"text": "She"}, "2-5": {"text": "Zoé", "mention_id": "m1"}}}
CHAINS = [(Candidate(2, 5), Candidate(12, 15))]


@pytest.fixture
def resolver(tmp_path):
    def reading(content):
        path = tmp_path / "chains.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return FileResolver(path)

    return reading


def test_each_document_gets_its_own_chains(resolver):
    file = resolver({"quiet": {}, "talk": CLUSTERS})
    assert file.resolve(TEXT, "talk") == CHAINS
    assert file.resolve(TEXT, "quiet") == []


def test_the_papers_form_serves_one_document_only(resolver):
    file = resolver(CLUSTERS)
    assert file.resolve(TEXT, "talk") == file.resolve(TEXT, "talk") == CHAINS
    with pytest.raises(InputError, match=r"no document ids.*'talk', 'other'"):
        file.resolve(TEXT, "other")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_file_is_read_however_it_was_saved(resolver, encoding, form):
    saved = json.dumps({"café": CLUSTERS}, ensure_ascii=False, indent=2).replace("\n", "\r\n")
    assert resolver(unicodedata.normalize(form, saved).encode(encoding)).resolve(TEXT, "café") == CHAINS


def test_a_cluster_may_be_called_text(resolver):
    assert resolver({"talk": {"text": CLUSTERS["1"]}}).resolve(TEXT, "talk") == CHAINS


def test_an_unknown_document_is_explained(resolver):
    with pytest.raises(InputError, match=r"no document 'talk-1' \(its nearest ids: 'talk_1', 'news'\)"):
        resolver({"news": {}, "talk_1": CLUSTERS}).resolve(TEXT, "talk-1")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            {"7": {"2-4": {"text": "Zoé"}}},
            "cluster '7', span '2-4': the file says 'Zoé' but .* has 'Zo' there",
        ),
        ({"7": {"16-25": {"text": "ran."}}}, "span '16-25': .* the document ends at 20"),
        ({"7": {"5-2": {"text": "Zoé"}}}, "span '5-2'"),
        ({"7": {"2:5": {"text": "Zoé"}}}, "span '2:5': a mention is written"),
        ({"talk": {"7": {"2-5": "Zoé"}}}, "span '2-5': a mention is written"),
        ({"talk": {"7": [[2, 5]]}}, r"cluster '7': found \[\[2, 5\]\] where an object belongs"),
        ([CLUSTERS], "where an object belongs"),
        (b'{"talk": {"1": {}, "1": {}}}', "the key '1' 2 times"),
        (b'{"talk":\n {"1": {},}}', "not valid JSON.*line 2"),
        ('{"Zoé": {}}'.encode("cp1252"), "not UTF-8"),
        (b"[" * 100_000, "not valid JSON"),
        (b"\n", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(resolver, content, message):
    with pytest.raises(InputError, match=rf"chains\.json.*{message}"):
        resolver(content).resolve(TEXT, "talk")


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.json"):
        FileResolver(tmp_path / "absent.json").fingerprint()
    with pytest.raises(InputError, match="file:PATH"):
        FileResolver()


def test_the_fingerprint_follows_the_content(resolver):
    assert resolver(CLUSTERS).fingerprint() == resolver(CLUSTERS).fingerprint() != resolver({}).fingerprint()
