import re

import pytest
from comealps_datasets.steps.mention_types import source_type

from comealps_datasets import annotate
from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.languages.record import language_of, parse_records
from comealps_datasets.records.document import Candidate, Side
from comealps_datasets.steps.mentions import source_mentions
from comealps_datasets.text.segmentation import segment


def chain_of(lang, marked, kind=None, own=()):
    """The words in [brackets] are one chain, and a tool gave each mention the type `kind`."""
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer(r"\[.*?]", marked))]
    side = segment(Side(lang, (re.sub(r"[][]", "", marked),)))
    chain = tuple(Candidate(*span, type=kind) for span in spans)
    return source_mentions("d", side, [chain], language_of(lang, own))[0]


@pytest.mark.parametrize(
    ("lang", "marked", "expected"),
    [
        ("en", "[Ida] lost [her] family, so we let [her] in.", "possessive personal"),
        (
            "en",
            "[Ida] read [her] “Notes”. We saw [her] again, and [her] only son.",
            "possessive personal possessive",
        ),
        ("en", "[Ben] hurt [himself]. The fault is [his].", "reflexive possessive"),
        ("en", "[The lamp] [that] fell was new. We regret [that].", "relative demonstrative"),
        ("en", "[The lamp], [which] fell, broke.", "relative"),
        ("en", "[A cook], [whose] soup we ate, says that [this] is [it].", "relative demonstrative personal"),
        (
            "de",
            "[Die Frau], mit [der] ich sprach, nahm [ihr] Rad. [Die] kennt [sich] aus.",
            "relative possessive demonstrative reflexive",
        ),
        (
            "fr",
            "[Les gens] [qui] lisent [leur] journal [se] taisent, [ceux-là].",
            "relative possessive reflexive demonstrative",
        ),
        ("zh", "[艾达]说[她]相信[自己]。", "personal reflexive"),
    ],
)
def test_pronoun_types(lang, marked, expected):
    assert [mention.pronoun_type for mention in chain_of(lang, marked)] == [None, *expected.split()]


def test_a_record_that_tells_no_kinds_of_pronoun_apart_gives_none():
    own = parse_records('[uk]\nthird_person = "він його"', "own.toml")
    mentions = chain_of("uk", "[Він] узяв [його] книгу.", own=own)
    assert [(mention.type, mention.pronoun_type) for mention in mentions] == [("pronoun", None)] * 2


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Die Ärztin", "nominal"),
        ("Ein junger Pilot", "nominal"),
        ("Unsere Bäckerei", "nominal"),
        ("Ida", "name"),
        ("Die Schweiz", "name"),
        ("Die SPD", "name"),
        ("Das Weiße Haus", "name"),
        ("Die Kanzlerin Marsch", "name"),
    ],
)
def test_a_capital_makes_no_german_noun_a_name(phrase, expected):
    assert chain_of("de", f"[{phrase}] kam. [Sie] blieb.", "name")[0].type == expected


@pytest.mark.model
def test_a_german_source_with_the_real_models():
    source, target = ["Die Ärztin kam.", "Sie war müde."], ["The doctor came.", "She was tired."]
    (row,) = annotate(source, target, source_lang="de", target_lang="en")
    found = [(m["text"], m["type"], m["pronoun_type"]) for m in row["source_mentions"]]
    assert found == [("Die Ärztin", "nominal", None), ("Sie", "pronoun", "personal")]


def test_an_english_name_may_have_an_article():
    assert chain_of("en", "[The Guardian] came. [It] stayed.", "name")[0].type == "name"


FEATURES = {
    "PronType=Rel": "relative",
    "Reflex=Yes": "reflexive",
    "Poss=Yes": "possessive",
    "PronType=Prs": "personal",
    "PronType=Dem": "demonstrative",
}


def chains_with_relatives(document, gold):
    """GUM's chains leave out relative pronouns; each joins that of the noun which its clause modifies."""
    nodes, chains = document.nodes, [[mention.nodes for mention in entity] for entity in document.entities]
    chain_of_head = {m.head: chain for chain, e in zip(chains, document.entities, strict=True) for m in e}
    marked = {mention for chain in chains for mention in chain}
    for word, kind in gold.items():
        clause = word if kind == "relative" and (word,) not in marked else None
        while clause is not None and not nodes[clause].deprel.endswith(":relcl"):
            clause = nodes[clause].parent
        if clause is not None and nodes[clause].parent != word:
            chain_of_head.get(nodes[clause].parent, []).append((word,))
    return chains


def test_pronoun_types_agree_with_gum(data_dir):
    english, agreed = language_of("en"), []
    for path in sorted((data_dir / "coreference/gum/dev").iterdir()):
        (document,) = read_treebank(path)
        rows = [
            line.split("\t") for line in path.read_text("utf-8").split("\n") if re.match(r"[\d.]+\t", line)
        ]
        gold = {
            word: kind
            for word, row in enumerate(rows)
            if row[3] in ("PRON", "DET")
            and (kind := next((FEATURES[f] for f in FEATURES if f in row[5]), None))
        }
        lines = tuple(" ".join(node.form.replace(" ", "_") for node in nodes) for nodes in document.sentences)
        side = segment(Side("en", lines), tokenized=True)
        chains = [
            tuple(Candidate(*side.offsets(range(nodes[0], nodes[-1] + 1))) for nodes in chain)
            for chain in chains_with_relatives(document, gold)
        ]
        for mention in source_mentions("d", side, chains, english)[0]:
            if len(words := side.words_in(mention.span)) == 1 and words[0] in gold:
                agreed.append(mention.pronoun_type == gold[words[0]])
    assert len(agreed) == 2228 and sum(agreed) / len(agreed) >= 0.99


@pytest.mark.parametrize(("form", "expected"), [("Tom", "name"), ("Someone", "pronoun"), ("She", "pronoun")])
def test_only_a_listed_word_is_an_english_pronoun_whatever_the_tagger_says(form, expected):
    side = segment(Side("en", (f"{form} came.",)))
    candidate = Candidate(0, len(form), type="pronoun")
    assert source_type(candidate, side, side.words[0], 0, language_of("en")) == expected
