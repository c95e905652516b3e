import pytest
import torch

from comealps_datasets import build_demo, score_attention
from examples.fine_tune import link_loss, main


def test_the_loss_is_that_of_linked_tokens_alone():
    attention, links = torch.full((1, 2, 4, 4), 0.25), torch.zeros(1, 4, 4, dtype=torch.bool)
    assert link_loss(attention, links) == 0
    links[0, 3, :2] = True
    assert link_loss(attention, links) == pytest.approx(0.693, abs=1e-3)


@pytest.mark.model
def test_a_few_steps_draw_attention_along_the_links_of_both_sides(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    build_demo()
    main(["demo-en-de", "--split", "test", "--steps", "2", "--link-weight", "1", "--output", "t5"])
    assert "cross-entropy on 5 rows" in capsys.readouterr().out
    before, after = (
        score_attention("demo-en-de", model=model, forced=True, context=2, precision="fp32").as_dict()
        for model in ("google-t5/t5-small", "t5")
    )
    assert all(after[side]["raw_average"] > before[side]["raw_average"] for side in ("source", "target"))
