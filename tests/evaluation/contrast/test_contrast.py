import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from comealps_datasets import contrast
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.evaluation.translators.base import Translator
from comealps_datasets.records.document import Document, Mention, Side, SourceMention, Span
from comealps_datasets.text.segmentation import segment
from tests.support.pretend_device import run_on_pretend_device

pytestmark = pytest.mark.model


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
    def run(lang, *pairs, flags=(), fails=False):
        documents = [document(f"d{n}", lang, *pair) for n, pair in enumerate(pairs)]
        info = ConfigInfo(name="talks", corpus="custom", source_lang="en", target_lang=lang)
        write_config(Path("comealps"), info, {"test": documents})
        printed = cli("export", "talks", "--format", "contrastive", *flags, fails=fails)
        return printed if fails else [*map(json.loads, Path(printed.strip()).read_text("utf-8").splitlines())]

    return run


@pytest.mark.parametrize(
    ("lang", "source", "target", "variants"),
    [
        ("de", "I have [a lamp]. [It] is old.", "Ich habe [eine Lampe]. [Sie] ist alt.", "Er Es"),
        ("de", "I have [a lamp]. I like [it].", "Ich habe [eine Lampe]. Ich mag [sie].", "ihn es"),
        ("de", "I have [a lamp]. Ida likes [it].", "Ich habe [eine Lampe]. Ida mag [sie].", "ihn es"),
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
        ("pt", "We saw [the museum]. I liked [it].", "Visitámos [o museu]. Gostei [dele].", "dela"),
        ("ru", "I have [a lamp]. [It] works.", "У меня есть [лампа]. [Она] работает.", "Он Оно"),
        ("ru", "I have [a lamp]. [It] worked.", "У меня есть [лампа]. [Она] работала.", ""),
        ("ru", "I have [a lamp]. I go to [it].", "У меня есть [лампа]. Я иду к [ней].", "нему"),
        ("fr", "I have [a lamp]. [It] has worked.", "J'ai [une lampe]. [Elle] a fonctionné.", "Il"),
        ("fr", "I have [a lamp]. I bought [it].", "J'ai [une lampe]. Je [l'] ai achetée.", ""),
        ("cs", "I have [a lamp]. I sell [it].", "Mám [lampu]. Prodávám [ji].", "ho"),
        ("pl", "I have [a lamp]. [It] works.", "Mam [lampę]. [Ona] działa.", "On Ono"),
        ("uk", "I have [a lamp]. [It] worked.", "У мене є [лампа]. [Вона] працювала.", ""),
        ("nl", "[The town] loves [its] park.", "[Het dorp] houdt van [zijn] park.", "haar"),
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
    assert "--word-lists" in export("sv", ("[Ida] came. [She] sat.", "[Ida] kom. [Hon] satt."), fails=True)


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


def test_a_model_reads_as_much_context_as_it_is_given(export, tiny, monkeypatch):
    export("de", LAMP)
    read, score = [], Translator.log_probabilities

    def spy(model, pairs):
        read.append([model.tokenizer.decode(pair.source.ids + pair.target.ids) for pair in pairs])
        return score(model, pairs)

    monkeypatch.setattr(Translator, "log_probabilities", spy)
    Path("prompt").write_text("{source}\nIn {target_lang}:\n")
    result = contrast("talks", model=[tiny("llama"), tiny("chat")], context=[0, 1], prompt="prompt")
    assert read[1] == [
        f"It rains. It is old.\nIn German: Es regnet. {p} ist alt." for p in ("Sie", "Er", "Es")
    ]
    assert read[2][0] == "<|start|>user\nIt is old.\nIn German:<|end|>\n<|start|>assistant\nSie ist alt."
    assert [run.name[-11:] for run in result.systems] == [", context 0", ", context 1"] * 2
    assert len({run.signature for run in result.systems}) == 4 and "|context:0|" in result.signature


def test_t5_gets_the_prefix_of_its_task_and_prefers_a_womans_pronoun(export):
    export("de", ("[Ida] came.\n[She] is old.", "[Ida] kam.\n[Sie] ist alt."))
    assert contrast("talks", model="google-t5/t5-small").score == 100


@pytest.mark.parametrize("kind", ["nllb", "llama"])
def test_another_device_gives_the_same_figures(export, cli, tiny, kind):
    export("de", LAMP, TOWN, DOG)
    command = "contrast", "talks", "--model", tiny(kind), "--context", 1, "--json", "--no-cache"
    here, there = (json.loads(run(*command)) for run in (cli, run_on_pretend_device))
    assert here["by_target_pronoun"] == there["by_target_pronoun"] and here["n"] == 3


@pytest.fixture
def two_systems(export, cli):
    export("de", *[LAMP] * 12, TOWN)
    Path("=a_1").write_text("-2\n-1\n-3\n" * 9 + "-1\n-2\n-3\n" * 3 + "-1\n-2\n")
    Path("b").write_text("-1\n-2\n-3\n" * 12 + "-1\n-2\n")
    return lambda *flags, **options: cli("contrast", "talks", "--scores", "=a_1", "b", *flags, **options)


def test_runs_are_tested_against_the_first(two_systems, cli):
    result = json.loads(two_systems("--json"))
    first, second = result["systems"]
    assert (first["name"], first["delta"], first["p"], first["hard"]["score"]) == ("=a_1", None, None, 25)
    assert second["hard"]["delta"] == 75 and second["p"] < 0.01 and "score" not in result
    assert re.search(r"hard cases +12 +100.0 .* \+75.0 +0.001", two_systems())
    alone = json.loads(cli("contrast", "talks", "--scores", "=a_1", "--json"))
    assert alone["systems"] == [first] and first.items() <= alone.items()
    assert [
        run.score
        for run in contrast("talks", scores=[[-1, -2, -3], [-2, -1, -3]], limit=1, hard=True).systems
    ] == [100, 0]


def test_a_table_for_a_paper_keeps_names_as_text(two_systems):
    assert "| =a\\_1 | 30.8 | " in two_systems("--table", "markdown")
    latex = two_systems("--table", "LaTeX").splitlines()
    assert latex[1] == r"\begin{tabular}{lrrrrrrrr}" and latex[7].startswith(r"=a\_1 & $30.8$ & [")
    assert {line.count("&") for line in latex[7:-2]} == {8} and "$+75.0$ & $0.001$" in latex[8]
    first, second, chance, _ = csv.DictReader(two_systems("--table", "csv").splitlines())
    assert (first["system"], first["all_p"], float(second["hard_cases_delta"])) == ("'=a_1", "", 75)
    assert chance["hard_cases_score"] == "33.3333"


def test_a_plot_has_each_system_and_a_wrong_ending_is_refused(two_systems):
    two_systems("--plot", "plots/scores.SVG")
    assert all(
        f">{text}<" in Path("plots/scores.SVG").read_text() for text in ("=a_1", "Hard cases (n = 12)")
    )
    assert "pdf" in two_systems("--plot", "scores.txt", fails=True)


def test_scores_of_the_hard_cases_or_of_a_sample_fit_the_same_export(export, cli):
    pairs = [LAMP, TOWN, DOG] * 4
    hard = export("de", *pairs, flags=["--hard"])
    few, more = (export("de", *pairs, flags=["--hard", "--limit", n]) for n in (3, 5))
    assert [item["hard"] for item in hard] == [True] * 8 and (len(few), len(more)) == (3, 5)
    assert few == [item for item in more if item in few] and more != hard[:5]
    Path("scores").write_text("-1\n-2\n-3\n" * 3)
    result = json.loads(cli("contrast", "talks", "--scores", "scores", "--hard", "--limit", 3, "--json"))
    assert (result["n"], result["left_out"]) == (3, {"not_sampled": 5, "not_hard": 4})
    assert "at least 1" in cli("contrast", "talks", "--scores", "scores", "--limit", 0, fails=True)
    assert "go with contrastive" in cli("export", "talks", "--format", "text", "--hard", fails=True)
