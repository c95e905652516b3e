from pathlib import Path

import pytest

from comealps_datasets import annotate_files
from examples.score_system import main


@pytest.mark.model
def test_a_wrong_pronoun_costs_more_in_strict_than_in_chrf(cli, capsys):
    reference = "Anna kam spät nach Hause.\nSie war sehr müde und ging ins Bett.\n"
    Path("en").write_text("Anna came home late.\nShe was very tired and went to bed.\n")
    Path("de").write_text(reference, "utf-8")
    Path("mine").write_text(reference.replace("Sie", "Er"), "utf-8")
    annotate_files("en", "de", target_lang="de")
    cli("export", "custom-en-de", "--format", "text", "--output", "lines")
    main(["custom-en-de", "lines/custom-en-de.test.target.txt", "de", "mine"])
    same, mine, *signatures = capsys.readouterr().out.splitlines()
    assert same == "de: BLEU 100.0, chrF 100.0, strict 100.0"
    assert ", chrF 9" in mine and mine.endswith("strict 0.0") and len(signatures) == 3
