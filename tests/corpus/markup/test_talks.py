import pytest

from comealps_datasets import InputError

ENGLISH = ["Ida left.", "R&amp;D  said it won."], ["Ben came."]
GERMAN = ["Ida ging.", "<Musik> F&E sagte, es gewann."], ["Ben kam."]
RIGHT = [
    ("71", ("Ida left.", "R&D said it won."), ("Ida ging.", "<Musik> F&E sagte, es gewann.")),
    ("72", ("Ben came.",), ("Ben kam.",)),
]


def tags(*talks, doc=False, ids=(71, 72)):
    lines = []
    for number, (talk_id, segments) in enumerate(zip(ids, talks, strict=False), 1):
        lines += [f'<doc docid="{number}" genre="lectures">'] * doc
        lines += [f"<url>http://example.org/{talk_id}</url>", "<keywords>talks</keywords>"]
        lines += [f"<talkid>{talk_id}</talkid>", f"<title>Mia Holm: Talk &amp; {talk_id}</title>"]
        lines += ["<description>About it.</description>", *(f" {text} " for text in segments)]
        lines += ['<reviewer href="http://example.org/1">A</reviewer>', "B</translator>", *["</doc>"] * doc]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("doc", [False, True])
@pytest.mark.parametrize(
    ("name", "file_format"), [("train.tags.en-de", None), ("talks", None), ("t", "IWSLT")]
)
def test_a_talk_is_a_document(read, doc, name, file_format):
    files = {f"{name}.en": tags(*ENGLISH, doc=doc), f"{name}.de": tags(*GERMAN, doc=doc)}
    assert read(files, file_format=file_format) == RIGHT
    facts = read(files, view=lambda talks: [(talk.title, *set(talk.source.speakers)) for talk in talks])
    assert facts == [("Mia Holm: Talk & 71", "Mia Holm"), ("Mia Holm: Talk & 72", "Mia Holm")]


def test_talks_are_matched_by_id_and_metadata_may_differ(read):
    german = tags(*GERMAN[::-1], ids=(72, 71)).replace("<keywords>talks</keywords>", "\n<speaker>M</speaker>")
    assert read({"en": tags(*ENGLISH, doc=True), "de": german.replace("<url>", "\n<url>")}) == RIGHT


def test_an_empty_line_keeps_its_place_and_an_empty_talk_is_none(read):
    files = {"en": tags([], ["a", "b", "c"]), "de": tags([], ["", "y", ""])}
    assert read(files) == [("72", ("a", "b", "c"), ("", "y", ""))]


def test_the_target_may_be_a_system_s_lines(read):
    assert read({"en": tags(*ENGLISH), "de": "x\ny\nz\n"})[1] == ("72", ("Ben came.",), ("z",))


@pytest.mark.parametrize(
    ("german", "message"),
    [
        (tags(["a"], ["b"]), r"talk '71' has 2 segments in .*en, line 1 but 1 in .*de, line 1"),
        (tags(GERMAN[0]), r"en, line 10: talk '72' is not in .*de"),
        (tags(*GERMAN, ["x"], ids=(71, 72, 73)), r"de, line 18: talk '73' is not in .*en"),
        (tags(*GERMAN, doc=True) + "stray\n", "de, line 22: this text is outside any talk"),
        (tags(*GERMAN, doc=True).removesuffix("</doc>\n"), "de, line 12: .* cut short"),
    ],
)
def test_files_that_do_not_match_are_refused(read, german, message):
    with pytest.raises(InputError, match=message):
        read({"en": tags(*ENGLISH), "de": german})
