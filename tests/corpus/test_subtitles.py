import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from comealps_datasets.records.errors import InputError


def stamp(seconds):
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}"


def vtt(*cues):
    blocks = (f"{stamp(start)} --> {stamp(end)} align:start\n{text}\n" for start, end, text in cues)
    return "\n".join(
        ["WEBVTT\nKind: captions\n", "STYLE\n::cue { color: red }\n", "NOTE made\nby us\n", *blocks]
    )


def srt(*cues):
    timings = (f"{stamp(start)} --> {stamp(end)}".replace(".", ",") for start, end, _ in cues)
    return "\n".join(
        f"{n}\n{timing}\n{cue[2]}\n" for n, (timing, cue) in enumerate(zip(timings, cues, strict=True), 1)
    )


def both(source, target):
    return {"en.vtt": vtt(*source), "de.srt": srt(*target)}


def timed(*texts):
    return [(2 * index, 2 * index + 2, text) for index, text in enumerate(texts)]


@pytest.mark.parametrize("write", [srt, vtt])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"\n\n{text}\n\n".replace("\n", " \n"),
        lambda text: text.replace("\n", "\r").rstrip(),
    ],
)
def test_subtitles_are_known_by_their_content_however_they_were_saved(read, write, save):
    files = {"en.txt": write(*timed("Ida\nleft.", "1984")), "de": write(*timed("Ida ging.", "1984"))}
    expected = [("doc-1", ("Ida left.", "1984"), ("Ida ging.", "1984"))]
    assert read({name: save(text) for name, text in files.items()}) == expected


@pytest.mark.parametrize("write", [srt, vtt])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('{\\an8}<i>Ida</i> <font color="#fff">left</FONT>.', "Ida left."),
        ("<c.yellow.big>Ida</c><00:00:01.000> <lang en>left</lang>.", "Ida left."),
        (" \nIda<br>left\\Nus.", "Ida left us."),
        ("R&amp;D: 1 < 2 > 0 &lt;i&gt; <Music> {sic}", "R&D: 1 < 2 > 0 <i> <Music> {sic}"),
        ("<ruby>彼<rt>かれ</rt></ruby>は\n来た。", "彼は来た。"),
        ("- Go.\n- No.", "- Go. - No."),
    ],
)
def test_styling_goes_and_text_stays(pairs, write, written, meant):
    assert pairs({"en.srt": write(*timed(written)), "de.srt": srt(*timed("x"))}) == [(meant, "x")]


def test_cues_are_paired_by_time_one_with_several_too(pairs):
    source = [
        (0, 4, "Go. Run."),
        (4, 5, "Why?"),
        (5, 6, "Tell me."),
        (10, 11, "[door slams]"),
        (14, 16, "Bye."),
    ]
    target = [
        (0.3, 2, "Geh."),
        (2, 4.3, "Lauf."),
        (4.3, 6.3, "Sag warum."),
        (12, 13, "BERLIN"),
        (14, 16, "Tschüs."),
    ]
    assert pairs(both(source, target[::-1])) == [
        ("Go. Run.", "Geh. Lauf."),
        ("Why? Tell me.", "Sag warum."),
        ("[door slams]", ""),
        ("", "BERLIN"),
        ("Bye.", "Tschüs."),
    ]


@pytest.mark.parametrize(
    ("texts", "lengths"),
    [
        (["Ida gave it", "to her", "brother.", "He left."], [3, 1]),
        (["I met Mr.", "Marsh.", "He left."], [2, 1]),
        (["I met...", "...him.", "Well...", "No."], [2, 1, 1]),
        (['"Go."', "- No!", "♪ la la ♪", "Yes."], [1, 1, 1, 1]),
        (["la"] * 14, [12, 2]),
    ],
)
def test_cues_are_joined_until_a_sentence_ends(pairs, texts, lengths):
    found = pairs(both(timed(*texts), timed(*"他" * len(texts))), target_lang="zh")
    assert [len(target) for _, target in found] == lengths
    assert " ".join(source for source, _ in found) == " ".join(texts)


def test_a_sentence_must_end_on_both_sides_or_at_a_pause(pairs):
    source, target = timed("He left.", "He was tired.", "And"), timed("Er ging,", "denn er war müde.", "Und")
    assert pairs(both([*source, (20, 21, "then.")], [*target, (20, 21, "dann.")])) == [
        ("He left. He was tired.", "Er ging, denn er war müde."),
        ("And", "Und"),
        ("then.", "dann."),
    ]


def test_a_sign_that_stays_on_the_screen_joins_no_dialogue(pairs):
    found = pairs(
        both(timed("One.", "Two.", "Three."), [(0, 600, "ARTE"), *timed("Eins.", "Zwei.", "Drei.")])
    )
    assert found == [("", "ARTE"), ("One.", "Eins."), ("Two.", "Zwei."), ("Three.", "Drei.")]


def test_a_voice_tag_gives_the_speaker(read):
    source = timed(
        "<v.loud Marta Ruiz>I sold", "<v Joel>What?</v>\n<v Marta Ruiz>My piano.", "<v A>Oh. <v B>Ah."
    )
    target = timed("Ich verkaufte", "- Was?\n- Mein Klavier.", "Ach.")
    document = read(both(source, target), view=next)
    assert list(
        zip(document.source.speakers, document.source.segments, document.target.segments, strict=True)
    ) == [
        ("Marta Ruiz", "I sold", "Ich verkaufte"),
        ("Joel", "What?", "- Was?"),
        ("Marta Ruiz", "My piano.", "- Mein Klavier."),
        (None, "Oh. Ah.", "Ach."),
    ]


def test_files_timed_for_different_cuts_give_a_warning(pairs, caplog):
    assert pairs(both(timed("Go."), timed("Geh."))) and not caplog.records
    assert pairs(both(timed("Go."), [(9, 10, "Geh.")])) == [("Go.", ""), ("", "Geh.")]
    assert "2 of 2 cues have no partner" in caplog.text


shapes = st.sampled_from(["w{}", "w{}.", "w{}...", "<v A>w{}", "<v B>w{}?", "<v A>w{}\n<v B>so."])
cue_lists = st.lists(st.tuples(st.integers(0, 20), st.integers(0, 8), shapes), min_size=1, max_size=8).map(
    sorted
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cue_lists, cue_lists)
def test_no_text_is_lost_or_moved(pairs, source, target):
    sides = [
        [(a, a + b, shape.format(n)) for n, (a, b, shape) in enumerate(cues)] for cues in (source, target)
    ]
    found = pairs({"en.vtt": vtt(*sides[0]), "de.vtt": vtt(*sides[1])})
    for cues, segments in zip(sides, zip(*found, strict=True), strict=True):
        assert " ".join(segments).split() == re.sub("<v .>", "", " ".join(cue[2] for cue in cues)).split()


CUES = timed("One.", "Two.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("WEBVTT\n", "no cue with text"),
        ("Ida left.\n", "line 1: 'Ida left.' is in no well-formed cue"),
        (srt(*CUES).replace("2,000 -->", "2,000 ->"), "line 6: '00:00:02,000 -> "),
        (srt(*CUES).replace("\n2\n", "\n"), "line 6: 'Two.'"),
        (vtt(*CUES).replace("04.000", "4"), "'Two.' is in no well-formed cue"),
        (vtt(*CUES).replace("One.", "One.\n\nMore."), "'More.' is in no well-formed cue"),
    ],
    ids=range(7),
)
def test_text_outside_a_cue_is_an_error(pairs, content, message):
    with pytest.raises(InputError, match=message):
        pairs({"en.srt": content, "de.srt": srt(*CUES)})


def test_subtitles_need_subtitles_as_their_other_side(pairs):
    with pytest.raises(InputError, match="read as subtitles, which needs --file-target"):
        pairs({"en.srt": srt(*CUES)})
    for files in ({"en.srt": srt(*CUES), "de": "x\ny\n"}, {"en": "x\n" * 7, "de.srt": srt(*CUES)}):
        with pytest.raises(InputError, match="cannot be paired"):
            pairs(files)
