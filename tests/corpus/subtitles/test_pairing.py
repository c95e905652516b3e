import random
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from comealps_datasets.records.errors import InputError
from scripts.measure import subtitles as measure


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
        lambda text: re.sub(r"(?m)^\d\n", "", text),
        lambda text: re.sub(r"[.,]000", "", text),
        lambda text: re.sub(r"(-->.*\n)", r"\1\n", text),
        lambda text: text.replace("Ida\n", "Ida\n  \n"),
        lambda text: text.replace("\n\n2\n", "\n2\n"),
        lambda text: text.replace(".\n\n00:", ".\n\nNOTE to\nself\n\nlast cue\n00:"),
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
        (r"{\i1}\h\hGo.\NMr.\hMarsh", "Go. Mr. Marsh"),
        *((path, path) for path in (r"C:\new\home", r"D:\Old files\New", r"users\home", r"\\nas\Nora")),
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


@pytest.mark.parametrize(
    "texts",
    [
        [" \nNora<00:00:01.500><c> left</c>", "Nora left\n ", "Nora left\nshe ran"],
        ["Nora left", "Nora left", "Nora left\nshe ran"],
        ["Nora", "Nora\nleft", "left\nshe", "she\nran"],
        ["Nora", "Nora left", "Nora left\nshe", "Nora left\nshe ran"],
    ],
)
def test_a_line_of_rolling_captions_is_read_once(pairs, texts):
    assert pairs(both(timed(*texts), timed(*texts))) == [("Nora left she ran",) * 2]


def test_a_line_that_is_said_again_stays(pairs):
    texts = ["No.", "No.", "No.", "Go.", "Why?"]
    assert pairs(both(timed(*texts), timed(*texts))) == list(zip(texts, texts, strict=True))


@pytest.mark.parametrize("length", [2, 3])
@pytest.mark.parametrize(("speed", "shift"), [(1, 2), (1, -2), (1, 3), (1, 40), (25 / 23.976, 0)])
def test_an_offset_is_found_among_evenly_spaced_cues(pairs, length, speed, shift):
    source = [(60 + 3 * n, 60 + 3 * n + length, f"Line {n}!") for n in range(6)]
    target = [(start * speed + shift, end * speed + shift, text) for start, end, text in source]
    assert pairs(both(source, target)) == [(text, text) for _, _, text in source]
    assert pairs(both(source, source[1:]))[:2] == [("Line 0!", ""), ("Line 1!", "Line 1!")]


def film(seed, size):
    chance = random.Random(seed)
    texts = ("la " * chance.randrange(1, 15) + "la!" for _ in range(size))
    return measure.film(((text, text) for text in texts), size, chance)[0]


@pytest.mark.parametrize("clock", measure.CLOCKS)
def test_a_film_s_cues_meet_their_translations_on_any_clock(clock):
    cues = film(0, 500)
    met, segments = measure.share_met(
        cues, measure.retimed(cues, measure.CLOCKS[clock], 0.2, random.Random(0))
    )
    assert met >= 0.95 and segments > 200


def test_times_that_do_not_fit_leave_the_pairing_to_the_text(pairs):
    source, target = film(1, 40), film(2, 40)
    with pytest.raises(InputError, match=r"de.srt, line 2: .* --align-sentences"):
        pairs(both(source, target))
    found = pairs(both(source, target), align_sentences=True)
    for cues, segments in zip((source, target), zip(*found, strict=True), strict=True):
        assert " ".join(segments).split() == " ".join(cue[2] for cue in cues).split()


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
    found = pairs({"en.vtt": vtt(*sides[0]), "de.vtt": vtt(*sides[1])}, align_sentences=True)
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
        (vtt(*CUES).replace("04.000", "4.0.0"), "line 13: '00:00:02.000 --> 00:00:4.0.0 "),
    ],
    ids=range(5),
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
