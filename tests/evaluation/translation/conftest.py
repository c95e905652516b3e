import re
from dataclasses import replace

import pytest

from comealps_datasets import evaluate
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.store.folder import write_config
from comealps_datasets.languages.record import language_of
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.document import Document, Side, SourceMention, Span
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.aligners.registry import ALIGNERS


def marked_document(doc_id, marked, reference, lang):
    """Segments are lines. The words in [brackets] are one chain; a mention's head is its last word.

    A number in braces after a mention is its reliability.
    """
    ratings = iter(re.findall(r"](?:{(.*?)})?", marked))
    lines = re.sub(r"(?<=]){.*?}", "", marked).split("\n")
    source = segment(Side("en", tuple(re.sub(r"[][]", "", line) for line in lines)))
    mentions = []
    for index, line in enumerate(lines):
        for count, match in enumerate(re.finditer(r"\[(.*?)]", line)):
            text, start = match[1], match.start() - 2 * count
            end, head = start + len(text), text.split()[-1]
            person = language_of("en").person(text)
            mention = SourceMention(
                mention_id=f"{doc_id}:{len(mentions)}",
                cluster_id=doc_id,
                segment=index,
                start=start,
                end=end,
                text=text,
                sentence=source.sentence_at(Span(index, start, end)),
                head_start=end - len(head),
                head_end=end,
                type="pronoun" if person else "name" if head[0].isupper() else "nominal",
                person=person or 3,
                projection="unaligned",
                reliability=float(next(ratings) or 0) or None,
            )
            nominals = [m.mention_id for m in mentions if m.type != "pronoun"]
            mentions.append(
                replace(
                    mention,
                    antecedent_id=mentions[-1].mention_id if mentions else None,
                    nominal_antecedent_id=nominals[-1] if nominals else None,
                )
            )
    target = segment(Side(lang, tuple(reference.split("\n"))))
    return Document(doc_id=doc_id, source=source, target=target, source_mentions=tuple(mentions))


@pytest.fixture(scope="session")
def aligner():
    return ALIGNERS.make("embedding", ModelStore())


@pytest.fixture
def dataset(tmp_path):
    """Writes the config `talks`, with a document for each pair of a marked source and its reference."""

    def write(lang, *pairs):
        documents = [marked_document(f"d{n}", *pair, lang) for n, pair in enumerate(pairs)]
        info = ConfigInfo(name="talks", corpus="custom", source_lang="en", target_lang=lang)
        write_config(tmp_path / "comealps", info, {"test": documents})
        return tmp_path / "comealps"

    return write


@pytest.fixture
def score(dataset, aligner):
    """Evaluates translations of one document with the real aligner."""

    def run(lang, source, reference, *outputs, **options):
        systems = {str(n): output.split("\n") for n, output in enumerate(outputs)}
        folder = dataset(lang, (source, reference))
        return evaluate("talks", systems, dataset=folder, aligner=aligner, resamples=20, **options)

    return run
