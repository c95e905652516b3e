"""English documents with genders swapped: counterfactual data augmentation against gender bias."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from comealps_datasets.records.treebank import Node, TreebankDocument

_MIN_PRONOUNS = 4  # a document with fewer would come back nearly the same
_PRONOUNS = {"he": 0, "him": 0, "his": 0, "himself": 0, "she": 1, "her": 1, "hers": 1, "herself": 1}
_PAIRS = """
he/she himself/herself man/woman men/women boy/girl boys/girls father/mother fathers/mothers dad/mom
daddy/mommy son/daughter sons/daughters brother/sister brothers/sisters husband/wife husbands/wives uncle/aunt
nephew/niece grandfather/grandmother grandpa/grandma grandson/granddaughter boyfriend/girlfriend king/queen
prince/princess lord/lady gentleman/lady sir/madam mr./ms. mr/ms mr./mrs. mr/mrs male/female guy/gal
emperor/empress duke/duchess widower/widow monk/nun chairman/chairwoman spokesman/spokeswoman papa/mama"""
_OTHER = {a: b for pair in _PAIRS.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}


def with_genders_swapped(documents: Sequence[TreebankDocument]) -> Iterator[TreebankDocument]:
    """A given name becomes one that the corpus has for the other gender. Possessives are told by the tree."""
    names = [_given_names(document) for document in documents]
    pools = [sorted({name for found in names for name in found if found[name] == g}) for g in (0, 1)]
    for document, own in zip(documents, names, strict=True):
        if sum(node.form.lower() in _PRONOUNS for node in document.nodes) < _MIN_PRONOUNS:
            continue
        rng, taken = random.Random(document.doc_id), {node.form for node in document.nodes}
        renamed = {}
        for name, gender in own.items():
            renamed[name] = rng.choice([n for n in pools[1 - gender] if n not in taken] or [name])
            taken.add(renamed[name])
        sentences = tuple(
            tuple(replace(node, form=renamed.get(node.form) or _swapped(node)) for node in sentence)
            for sentence in document.sentences
        )
        yield replace(document, sentences=sentences)


def _given_names(document: TreebankDocument) -> dict[str, int]:
    """The first word of each name whose chain has a pronoun of one gender, unless it is a surname."""
    nodes, names = document.nodes, {}
    surnames = {
        n.form for n in nodes if n.deprel == "flat" and nodes[n.parent or 0].form.lower() not in _OTHER
    }
    for entity in document.entities:
        heads = [nodes[mention.head] for mention in entity if mention.head is not None]
        genders = Counter(_PRONOUNS[head.form.lower()] for head in heads if head.form.lower() in _PRONOUNS)
        for head in heads if len(genders) == 1 else ():
            is_name = head.upos == "PROPN" and head.form.isalpha() and head.form.istitle()
            if is_name and head.form not in surnames and head.form.lower() not in _OTHER:
                names[head.form] = next(iter(genders))
    return names


def _swapped(node: Node) -> str:
    form, is_determiner = node.form.lower(), node.deprel == "nmod:poss"
    by_role = {"him": "her", "hers": "his", "his": "her" if is_determiner else "hers"}
    other = (by_role | {"her": "his" if is_determiner else "him"}).get(form) or _OTHER.get(form)
    if other is None:
        return node.form
    return other.capitalize() if node.form[0].isupper() else other
