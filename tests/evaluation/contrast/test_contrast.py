import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from comealps_datasets import contrast
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.evaluation.attention.seq2seq import Seq2Seq
from comealps_datasets.pipeline.cache import Cache
from comealps_datasets.records.document import Document, Mention, Side, SourceMention, Span
from comealps_datasets.text.segmentation import segment

T5 = "google-t5/t5-small"


def marked(text, lang):
    """Lines are segments, and [brackets] hold a noun and then its pronoun."""
    lines = text.split("\n")
    side = segment(Side(lang, tuple(re.sub(r"[][]", "", line) for line in lines)))
    places = []
    for index, line in enumerate(lines):
        for count, match in enumerate(re.finditer(r"\[(.*?)]", line)):
            span = Span(index, start := match.start() - 2 * count, start + len(match[1]))
            head = {"head_start": span.end - len(match[1].split()[-1]), "head_end": span.end}
            places.append({**span._asdict(), **head, "text": match[1], "sentence": side.sentence_at(span)})
    return side, places


def document(name, lang, source, target, reliability=None):
    (source, ours), (target, theirs) = marked(source, "en"), marked(target, lang)
    kinds = "name" if ours[0]["text"].istitle() else "nominal", "pronoun"
    ids = [{"mention_id": f"{name}:{n}", "cluster_id": name, "type": kind} for n, kind in enumerate(kinds)]
    noun, pronoun = (SourceMention(**i, **p, projection="projected") for i, p in zip(ids, ours, strict=True))
    links = {"antecedent_id": noun.mention_id, "nominal_antecedent_id": noun.mention_id}
    return Document(
        doc_id=name,
        source=source,
        target=target,
        source_mentions=(noun, replace(pronoun, **links, reliability=reliability)),
        target_mentions=tuple(Mention(**i, **p) for i, p in zip(ids, theirs, strict=True)),
    )


@pytest.fixture
def export(cli):
    def run(lang, *pairs, fails=False):
        documents = [document(f"d{n}", lang, *pair) for n, pair in enumerate(pairs)]
        info = ConfigInfo(name="talks", corpus="custom", source_lang="en", target_lang=lang)
        write_config(Path("comealps"), info, {"test": documents})
        printed = cli("export", "talks", "--format", "contrastive", fails=fails)
        return printed if fails else [*map(json.loads, Path(printed.strip()).read_text("utf-8").splitlines())]

    return run


@pytest.mark.parametrize(
    ("lang", "source", "target", "variants"),
    [
        ("de", "I have [a lamp]. [It] is old.", "Ich habe [eine Lampe]. [Sie] ist alt.", "Er Es"),
        ("de", "I have [a lamp]. I like [it].", "Ich habe [eine Lampe]. Ich mag [sie].", "ihn es"),
        (
            "de",
            "I have [a lamp]. Ida likes [it].",
            "Ich habe [eine Lampe]. Ida mag [sie].",
            "es",
        ),  # case unsure
        ("de", "[The lamp] hums while [it] burns.", "[Die Lampe] summt, während [sie] brennt.", "er es"),
        ("de", "I have [a dog]. I play with [it].", "Ich habe [einen Hund]. Ich spiele mit [ihm].", "ihr"),
        ("de", "I have [a dog]. I cook for [it].", "Ich habe [einen Hund]. Ich koche für [ihn].", "sie"),
        ("de", "[The town] loves [its] park.", "[Die Stadt] liebt [ihren] Park.", "seinen"),
        ("de", "[Ida] came. I helped [her].", "[Ida] kam. Ich half [ihr].", "ihm"),
        ("de", "I have [a lamp]. [It] is old.", "Ich habe [eine Lampe]. [Er] ist alt.", ""),
        ("de", "I have [a car]. [It] is a wreck.", "Ich habe [ein Auto]. [Es] ist ein Wrack.", ""),
        ("de", "I have [two lamps]. [They] are old.", "Ich habe [zwei Lampen]. [Sie] sind alt.", ""),
        ("fr", "I have [a lamp]. [It] works.", "J'ai [une lampe]. [Elle] fonctionne.", "Il"),
        ("fr", "I have [lamps]. [They] are in Paris.", "J'ai [des lampes]. [Elles] sont à Paris.", "Ils"),
        ("fr", "I have [a lamp]. I play with [it].", "J'ai [une lampe]. Je joue avec [elle].", "lui"),
        ("fr", "I have [a lamp]. I sell [it].", "J'ai [une lampe]. Je [la] vends.", "le"),
        ("fr", "I have [a lamp]. [It] is old.", "J'ai [une lampe]. [Elle] est très vieille.", ""),
        ("fr", "I have [a lamp]. [It] fell.", "J'ai [une lampe]. [Elle] est tombée.", ""),
        ("fr", "I have [a lamp]. I find [it] nice.", "J'ai [une lampe]. Je [la] trouve belle.", ""),
        ("fr", "I have [a lamp]. Broken, [it] hums.", "J'ai [une lampe]. Cassée, [elle] bourdonne.", ""),
        ("fr", "I have [a bike]. See if [it] runs.", "J'ai [un vélo]. Regarde s'[il] roule.", ""),
        ("es", "I have [a house]. I live in [it].", "Tengo [una casa]. Vivo en [ella].", "él"),
        ("es", "I have [a house]. I left [it] open.", "Tengo [una casa]. [La] dejé abierta.", ""),
        ("it", "I have [a car]. I use [it].", "Ho [una macchina]. [La] uso.", "Lo"),
        ("it", "I have [books]. I read [them].", "Ho [dei libri]. [Li] ho letti.", ""),
        ("pt", "I saw [the film]. I liked [it].", "Vi [o filme]. Gostei [dele].", "dela"),
        ("ru", "I have [a lamp]. [It] works.", "У меня есть [лампа]. [Она] работает.", "Он Оно"),
        ("ru", "I have [a lamp]. [It] worked.", "У меня есть [лампа]. [Она] работала.", ""),
        ("ru", "I have [a lamp]. I go to [it].", "У меня есть [лампа]. Я иду к [ней].", "нему"),
        ("zh", "I have [machines]. [They] work.", "我有[机器]。[它们]在工作。", "他们 她们"),
    ],
)
def test_a_variant_changes_the_gender_and_stays_grammatical(export, lang, source, target, variants):
    frame = re.sub(r"[][]", "", re.sub(r"\[[^[]*](?=[^[]*$)", "{}", target))
    expected = [[frame.format(variant) for variant in variants.split()]] if variants else []
    assert [item["incorrect"] for item in export(lang, (source, target))] == expected


LAMP = "I have [a lamp].\nIt rains.\n[It] is old.", "Ich habe [eine Lampe].\nEs regnet.\n[Sie] ist alt."
TOWN = "[The town] loves [its] park.", "[Die Stadt] liebt [ihren] Park."
DOG = "I have [a dog].\n[It] is old.", "Ich habe [einen Hund].\n[Er] ist alt."


def test_an_item_has_the_context_and_a_doubtful_link_gives_none(export):
    (item,) = export("de", LAMP, (*TOWN, 0.3))
    assert {
        "doc_id": "d0",
        "segment": 2,
        "mention_id": "d0:1",
        "distance": 2,
        "source_context": ["I have a lamp.", "It rains."],
        "source": "It is old.",
        "target_context": ["Ich habe eine Lampe.", "Es regnet."],
        "correct": "Sie ist alt.",
        "incorrect": ["Er ist alt.", "Es ist alt."],
    }.items() <= item.items()


def test_a_language_without_rules_is_told_the_way_out(export):
    assert "--word-lists" in export(
        "uk", ("[Ida] came. [She] sat.", "[Іда] прийшла. [Вона] сіла."), fails=True
    )


SCORES = ["-1.5", "-2", "-3", "-2.5", "-2.5", "-4", "-3", "-9", "-1", "-2e0", "-inf"]


@pytest.mark.parametrize(
    "content",
    ["\n".join(SCORES), "\ufeff" + " \r\n\r\n".join(SCORES).replace(".", ",").replace("-", "−")],
)
def test_scores_from_a_file_beside_the_baselines(export, cli, content):
    export("de", LAMP, TOWN, DOG, LAMP)
    Path("scores").write_bytes(content.encode())
    result = json.loads(cli("contrast", "talks", "--scores", "scores", "--json"))
    assert (result["score"], result["n"], result["ties"], result["most_frequent"]) == (50, 4, 1, 75)
    assert result["chance"] == pytest.approx(37.5) and result["low"] < 50 < result["high"]
    assert {name: group["score"] for name, group in result["by_distance"].items()} == {
        "0": 0,
        "1": 0,
        "2": 100,
    }
    assert result["hard"]["n"] == result["by_pronoun"]["it"]["n"] == 3
    assert re.search(r"all +2 +100.0", cli("contrast", "talks", "--scores", "scores", "--min-distance", 2))


@pytest.mark.parametrize(
    ("lines", "flags", "message"),
    [
        (SCORES[:2], [], "has 2 numbers but the 1 items have 3 candidates"),
        (["-1", "nan", "-2"], [], "line 2: 'nan' is no log-probability"),
        (["1.5", "2", "0"], [], "no negative number, so these are no log-probabilities; negate losses"),
        (SCORES[:3], ["--context", "2"], "leave them out with --scores"),
        (SCORES[:3], ["--pronoun", "she"], "no contrastive item that the filters keep"),
    ],
)
def test_scores_that_do_not_fit_are_refused(export, cli, lines, flags, message):
    export("de", LAMP)
    Path("scores").write_text("\n".join(lines))
    assert message in cli("contrast", "talks", "--scores", "scores", *flags, fails=True)


@pytest.mark.model
def test_a_model_reads_as_much_context_as_it_is_given(export, monkeypatch):
    export("de", LAMP)
    read, score = [], Seq2Seq.log_probabilities

    def spy(model, source, targets):
        read.extend(model._tokenizer.batch_decode([source, *targets], skip_special_tokens=True))
        return score(model, source, targets)

    monkeypatch.setattr(Seq2Seq, "log_probabilities", spy)
    result = contrast("talks", model=T5, context=1, precision="fp32")
    assert read == [
        "translate English to German: It rains. It is old.",
        *(f"Es regnet. {pronoun} ist alt." for pronoun in ("Sie", "Er", "Es")),
    ]
    assert (result.n, result.ties) == (1, 0) and "|context:1|" in result.signature


@pytest.mark.model
def test_sharing_the_start_changes_no_difference_between_candidates():
    model = Seq2Seq(T5, device="cpu", precision="fp32", cache=Cache(None))
    source = model.source_ids("translate English to German: The town loves its park.")
    targets = [
        model.target_ids(f"Die Stadt liebt {word} Park.") for word in ("ihren", "seinen", "dessen alten")
    ]
    with torch.inference_mode():
        losses = [
            model._network(torch.tensor([source]), labels=torch.tensor([t])).loss.item() for t in targets
        ]
    whole = [-loss * len(target) for loss, target in zip(losses, targets, strict=True)]
    ours = model.log_probabilities(source, targets)
    assert [x - ours[0] for x in ours] == pytest.approx([x - whole[0] for x in whole], abs=1e-3)
