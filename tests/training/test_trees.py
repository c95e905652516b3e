import pytest

from comealps_datasets.records.parse import RELATIONS, UPOS
from comealps_datasets.training.data.trees import read_trees


@pytest.mark.parametrize(
    ("lang", "rows", "expected"),
    [
        (
            "en",
            "1-2 it's|1 it PRON 3 nsubj|2 's AUX 3 cop|3 new ADJ 0 root",
            "it/PRON/nsubj 's/AUX/cop new/ADJ/root",
        ),
        ("pt", "1-2 viu-a|1 viu VERB 0 root|2 a PRON 1 obj", "viu/VERB/root -/PUNCT/goeswith a/PRON/obj"),
        ("es", "1-2 dalo|1 da VERB 0 root|2 lo PRON 1 obj", "dalo/VERB/root"),
        ("de", "1-2 im|1 in ADP 3 case|2 dem DET 3 det|3 Haus NOUN 0 root", "im/DET/det Haus/NOUN/root"),
        ("fr", "1 va VERB 0 root|2 -il PRON 1 nsubj", "va/VERB/root -/PUNCT/goeswith il/PRON/nsubj"),
    ],
)
def test_each_word_that_we_cut_has_the_labels_of_its_own_part(tmp_path, lang, rows, expected):
    cells = ((*row.split(), "_", "_", "_")[:5] for row in rows.split("|"))
    (tmp_path / "t.conllu").write_text(
        "".join("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format(*row) for row in cells)
    )
    ((forms, labels),) = read_trees(tmp_path / "t.conllu", lang)
    found = (
        f"{form}/{UPOS[tag]}/{RELATIONS[relation]}"
        for form, (_, relation, tag, *_) in zip(forms, labels, strict=True)
    )
    assert " ".join(found) == expected
