"""Several people edit exports of one split, and load them in any order, between builds."""

import json
import random
import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest

from comealps_datasets import InputError, Settings, amend, annotate_files, export_config, validate
from comealps_datasets.api import building
from comealps_datasets.dataset.store.reading import read_documents

WORDS = ["Ida", "Ben", "Eva", "Tom", "Kim", "Jan", "Uwe", "Pia"]
DOCUMENTS, CHAINS = ["doc-1", "doc-2"], [["Ida", "Eva", "Kim"], ["Ben", "Tom", "Jan"]]
TEXT = " ".join(WORDS)
NUMBERS = count()


def build(**options):
    settings = Settings(coreference="file:chains.json", method="coref")
    annotate_files("en", "en", target_lang="de", name="own", settings=settings, progress=False, **options)


def state():
    """The chain of each marked word, by document, side and word."""
    return {
        (d.doc_id, side, m.text): m.cluster_id
        for d in read_documents("comealps", "own")
        for side, mentions in (
            ("source", d.source_mentions),
            ("target", d.target_mentions + d.target_only_mentions),
        )
        for m in mentions
    }


@dataclass
class Copy:
    """One person's export. `marks` is what the files say now, and `base` what they said."""

    format: str
    base: dict
    marks: dict
    paths: list
    loaded: set = field(default_factory=set)

    @classmethod
    def exported(cls, format):
        paths = export_config("own", format, whole_target=True, output=f"copy-{next(NUMBERS)}")
        return cls(format, state(), state(), paths)

    def edit(self, rng):
        doc_id, side = rng.choice(DOCUMENTS), rng.choice(["source", "target"])
        chains = sorted({chain for (d, s, _), chain in self.base.items() if (d, s) == (doc_id, "source")})
        key = doc_id, side, rng.choice(WORDS)
        if self.marks.get(key) == self.base.get(key):  # nobody takes back an edit in the same file
            self.marks[key] = rng.choice([None, *chains])

    def corrections(self):
        return {(key, chain) for key, chain in self.marks.items() if chain != self.base.get(key)}

    def save(self):
        for path, side in zip(self.paths, ("source", "target"), strict=False):
            lines = path.read_text().splitlines()
            path.write_text(
                "\n".join(map(self._row, lines) if self.format == "jsonl" else self._tags(lines, side))
            )

    def _row(self, line):
        row = json.loads(line)
        for side in ("source", "target"):
            row[f"{side}_mentions"] = [
                {"segment": 0, "start": 4 * n, "end": 4 * n + 3, "cluster_id": chain}
                for n, word in enumerate(WORDS)
                if (chain := self.marks.get((row["doc_id"], side, word)))
            ]
        return json.dumps(row | {"target_only_mentions": []})

    def _tags(self, lines, side):
        for line in lines:
            if found := re.match('<doc id="(.*?)"', line):
                chains = [self.marks.get((found[1], side, word)) for word in WORDS]
            tags = (
                (
                    f'<mention cluster_id="{c}">{w}</mention>' if c else w
                    for w, c in zip(WORDS, chains, strict=True)
                )
                if line.startswith("<seg")
                else None
            )
            yield f"<seg>{' '.join(tags)}</seg>" if tags else line


class Team:
    def __init__(self, seed):
        self.rng, self.copies, self.accepted, self.counts = (
            random.Random(seed),
            [],
            {},
            dict.fromkeys(("loaded", "refused"), 0),
        )

    def export(self):
        self.copies.append(Copy.exported(self.rng.choice(["tagged", "jsonl"])))

    def load(self):
        copy, before = self.rng.choice(self.copies[-3:]), state()
        kept = dict(copy.marks)
        for _ in range(self.rng.randrange(3)):
            copy.edit(self.rng)
        copy.save()
        try:
            changes = amend("own", copy.paths)
        except InputError:
            assert state() == before
            copy.marks = kept
            self.counts["refused"] += 1
            return
        after = state()
        assert bool(changes) == (after != before) and amend("own", copy.paths) == [] and state() == after
        for key, chain in copy.corrections() - copy.loaded:
            # An earlier correction gives way only to one whose editor has seen its result.
            assert key not in self.accepted or self.accepted[key] in (chain, copy.base.get(key))
            self.accepted[key] = chain
            self.counts["loaded"] += 1
        copy.loaded |= copy.corrections()
        self._follow(copy, before, after)
        for key, chain in self.accepted.items():
            if chain and chain not in after.values():  # it was joined to another
                self.accepted[key] = after[key]

    def _follow(self, copy, before, after):
        """A target mention follows its source mention: into another chain or, if it was seen, away."""
        for key in {*before, *after, *self.accepted}:
            doc_id, side, _ = key
            edited = {k for k, _ in copy.corrections()}
            source_changed = any(before.get(k) != after.get(k) for k in edited if k[:2] == (doc_id, "source"))
            if (
                side == "target"
                and source_changed
                and after.get(key) != self.accepted.get(key, before.get(key))
            ):
                assert after.get(key) or key in copy.base or key not in self.accepted
                if key in self.accepted:
                    self.accepted[key] = after.get(key)
            elif key not in edited and key not in self.accepted:
                assert before.get(key) == after.get(key)

    def build(self, monkeypatch):
        """Half of the builds are overtaken by an amend, between their start and their commit."""
        overwrite, write, at_start = self.rng.random() < 0.3, building.write_config, state()
        overtaken = []

        def overtake(*arguments):
            self.load()
            overtaken.append(state() != at_start)
            return write(*arguments)

        with monkeypatch.context() as patch:
            if self.rng.random() < 0.5:
                patch.setattr(building, "write_config", overtake)
            try:
                build(overwrite=overwrite)
            except InputError as error:
                assert re.search("--overwrite|changed by another command", str(error))
            else:
                if overwrite and not any(overtaken):
                    self.accepted, self.copies = {}, self.copies[-1:]
                    self.copies[0].loaded = set()


@pytest.mark.model
@pytest.mark.parametrize("seed", range(8))
def test_no_accepted_correction_is_ever_lost(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        building, "inspect_corpus", lambda *arguments, **options: None
    )  # names are no language
    Path("en").write_text(f"{TEXT}\n\n{TEXT}\n")
    spans = [{f"{TEXT.index(w)}-{TEXT.index(w) + 3}": {"text": w} for w in chain} for chain in CHAINS]
    Path("chains.json").write_text(json.dumps({name: dict(enumerate(spans)) for name in DOCUMENTS}))
    build()
    team = Team(seed)
    team.export()
    for _ in range(30):
        team.rng.choices([team.export, team.load, lambda: team.build(monkeypatch)], [3, 8, 1])[0]()
        now = state()
        assert {key: now.get(key) for key in team.accepted} == team.accepted
    assert validate("comealps").problems == [] and team.counts["loaded"] >= 3
