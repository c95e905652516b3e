import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from comealps_datasets import amend, export_config
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.records.document import (
    Document,
    Mention,
    Side,
    SourceMention,
    Span,
    UnlinkedPronoun,
    Zero,
)
from comealps_datasets.steps.ids import Ids

SOURCE = ("😀 Ida bought a lamp. It broke.", "She kept it.", "Rain fell.")
TARGET = ("😀 Ida a acheté une lampe. Elle s'est cassée.", "Elle l'a gardée.", "")
# chain, segment, source text, type, target text
MENTIONS = [
    ("ida", 0, "Ida", "name", "Ida"),
    ("lamp", 0, "a lamp", "nominal", "une lampe"),
    ("lamp", 0, "It", "pronoun", "Elle"),
    ("ida", 1, "She", "pronoun", None),
    ("lamp", 1, "it", "pronoun", "l'"),
]


def side(lang, segments):
    def spans(pattern):
        return tuple(
            Span(i, *m.span()) for i, text in enumerate(segments) for m in re.finditer(pattern, text)
        )

    return Side(lang, segments, spans(r"\S[^.]*\."), spans(r"\w+|\S"))


def place(half, segment, text):
    start = half.segments[segment].index(text)
    end = start + len(text)
    return {
        "segment": segment,
        "start": start,
        "end": end,
        "text": text,
        "sentence": half.sentence_at(Span(segment, start, end)),
        "head_start": end - len(text.split()[-1]),
        "head_end": end,
    }


def lamp_document(doc_id="lamp", **changes):
    source, target = side("en", SOURCE), side("fr", TARGET)
    chains, source_mentions, target_mentions = {}, [], []
    for chain, segment, text, kind, translation in MENTIONS:
        where = place(source, segment, text)
        earlier = chains.setdefault(chain, [])
        earlier.append(f"{doc_id}:{segment}:{where['start']}")
        shared = {"mention_id": earlier[-1], "cluster_id": f"c{earlier[0]}", "type": kind}
        source_mentions.append(
            SourceMention(
                **shared,
                **where,
                confidence=0.9,
                antecedent_id=earlier[-2] if earlier[:-1] else None,
                nominal_antecedent_id=earlier[0] if earlier[:-1] else None,
                person=3,
                resolvers=("headword-en",),
                projection="projected" if translation else "unaligned",
            )
        )
        if translation:
            target_mentions.append(Mention(**shared, **place(target, segment, translation), confidence=0.4))
    document = Document(
        doc_id=doc_id,
        source=source,
        target=target,
        subset="tst2016",
        segment_flags={2: ("poor_alignment",)},
        source_mentions=tuple(source_mentions),
        target_mentions=tuple(target_mentions),
        adjustments={"clipped": 1},
    )
    return replace(document, **changes)


@pytest.fixture
def document():
    """Makes an annotated document of three segments, with the given id and changes."""
    return lamp_document


@pytest.fixture
def full_document():
    """The same document with a value in every field that version 2 added."""
    document = lamp_document(title="The lamp")
    ida, lamp, it, she, last = document.source_mentions
    she = replace(she, projection="dropped", pronoun_type="personal", reliability=0.6)
    it, last = replace(it, reliability=0.9, amended=True), replace(last, reliability=0.7)
    ids = {"mention_id": "lamp:extra", "cluster_id": lamp.cluster_id}
    return replace(
        document,
        source=replace(document.source, speakers=("Marta", None, "Joel")),
        source_mentions=(ida, lamp, it, she, last),
        target_zeros=(Zero(mention_id=she.mention_id, cluster_id=she.cluster_id, segment=1, position=0),),
        target_only_mentions=(Mention(**ids, **place(document.target, 0, "s'")),),
    )


@pytest.fixture
def analysed():
    """A document with a value in every field that version 3 added. It has three unlinked pronouns."""
    source = side("en", ("It rained on the lamp.", "They all saw it, and it fell. It is late."))
    target = side("fr", ("Il a plu sur la lampe.", "Tous l'ont vue tomber. Tard."))
    ids, feminine = Ids("rain", source), {"gender": "feminine", "number": "singular"}
    lamp, it = place(source, 0, "the lamp"), place(source, 1, "it")
    first, second = (ids.of(Span(m["segment"], m["start"], m["end"]), "m") for m in (lamp, it))
    nominal = {"mention_id": first, "cluster_id": ids.of(Span(0, 13, 21), "c"), "type": "nominal"}
    pronoun = nominal | {"mention_id": second, "type": "pronoun"}
    own = {"person": 3, "projection": "projected", "number": "singular"}
    linked = {"antecedent_id": first, "nominal_antecedent_id": first, "pronoun_type": "personal"}

    def unlinked(segment, start, end, **fields):
        span = Span(segment, start, end)
        where = span._asdict() | {"text": source.text_of(span), "sentence": source.sentence_at(span)}
        return UnlinkedPronoun(mention_id=ids.of(span, "m"), pronoun_type="personal", **where, **fields)

    il = {"target_start": 0, "target_end": 2, "target_text": "Il", "target_gender": "masculine"}
    return Document(
        doc_id="rain",
        source=source,
        target=target,
        source_mentions=(
            SourceMention(**nominal, **lamp, **own),
            SourceMention(**pronoun, **it, **own, **linked, gender="neuter"),
        ),
        target_mentions=(
            Mention(**nominal, **place(target, 0, "la lampe"), **feminine),
            Mention(**pronoun, **place(target, 1, "l'"), **feminine),
        ),
        unlinked_pronouns=(
            unlinked(
                0, 0, 2, gender="neuter", number="singular", projection="projected", confidence=0.9, **il
            ),
            unlinked(1, 0, 4, number="plural", projection="unaligned"),
            unlinked(1, 21, 23, projection="dropped", target_start=15, target_end=15, confidence=0.6),
        ),
    )


@pytest.fixture
def v1(tmp_path):
    """Gives a copy of a folder that the first release wrote."""
    return lambda name: shutil.copytree(
        Path(__file__).parents[1] / "compatibility/v1" / name, tmp_path / name
    )


@pytest.fixture
def info():
    """Makes the `ConfigInfo` of a config."""

    def make(name="talks", **changes):
        fields = {"corpus": "custom", "source_lang": "en", "target_lang": "fr", "settings": {"alpha": 0.5}}
        return ConfigInfo(name=name, **fields | changes)

    return make


@pytest.fixture
def folder(tmp_path, info):
    """A dataset whose config `talks` has the documents `a` and `b` in its test split."""
    documents = [lamp_document("a"), lamp_document("b", subset="tst2017")]
    write_config(tmp_path / "comealps", info(), {"test": documents})
    return tmp_path / "comealps"


@pytest.fixture
def untag(tmp_path):
    """Deletes the first target mention with that text from `talks`, by `amend`. Returns the folder."""

    def run(folder, text):
        _, path = export_config("talks", "tagged", dataset=folder, output=tmp_path / "export")
        path.write_text(
            re.sub(f"<mention[^>]*>{text}</mention>", text, path.read_text("utf-8"), count=1), "utf-8"
        )
        assert amend("talks", path, dataset=folder)
        return folder

    return run


@pytest.fixture
def load(tmp_path):
    """The real `load_dataset`, with a cache that lasts for one test."""
    from datasets import load_dataset

    return lambda path, *args, **options: load_dataset(str(path), *args, cache_dir=tmp_path / "hf", **options)


@pytest.fixture
def contents():
    """Gives the bytes of every file under a folder."""
    return lambda root: {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


@pytest.fixture
def talks(tmp_path, info):
    """A dataset with `iwslt17-en-fr`, and the data folder that holds the same text as IWSLT's files."""
    documents = {
        "test": [lamp_document("1"), lamp_document("2", subset="tst2017")],
        "validation": [lamp_document("3", subset="tst2010")],
    }
    for split, release in (("test", "2017-01-ted-test"), ("validation", "2017-01-trnted")):
        for talk in documents[split]:
            for half in (talk.source, talk.target):
                pair = "fr-en" if (split, half.lang) == ("test", "fr") else "en-fr"
                name = f"IWSLT17.TED.{talk.subset}.{pair}.{half.lang}.xml"
                path = tmp_path / "data/iwslt17" / release / pair / name
                path.parent.mkdir(parents=True, exist_ok=True)
                segments = "".join(f"<seg> {text} </seg>\n" for text in half.segments)
                path.write_text(f'<doc docid="{talk.doc_id}">\n{segments}</doc>\n', encoding="utf-8")
    write_config(tmp_path / "built", info("iwslt17-en-fr", corpus="iwslt17"), documents)
    return tmp_path / "built", tmp_path / "data"
