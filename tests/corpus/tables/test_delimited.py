import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from comealps_datasets.records.errors import InputError

GO, LATE = ("Go home.", "Geh heim."), ("It is late.", "Es ist spät.")


def joined(rows, delimiter="\t"):
    return "".join(delimiter.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("header", [("Source", "Target"), ("English", "German")])
@pytest.mark.parametrize("above", [[GO], [GO, ()], [("Hello", "Hallo")]])
def test_a_later_row_that_looks_like_a_header_is_a_row(pairs, above, header):
    rows = [*above, header, LATE]
    assert pairs({"t.tsv": joined(rows)}) == [row for row in rows if row]


def test_without_a_header_other_tables_need_numbers(pairs):
    rows = [GO, ("Source", "Target"), LATE]
    with pytest.raises(InputError, match=r"no header row .* opens with 'Go home.*--source-column"):
        pairs({"t.csv": joined(rows, ",")})
    for delimiter in ",;|":
        assert pairs({"t.csv": joined(rows, delimiter)}, source_column=1, target_column=2) == rows
    coded = joined([("en", "de", *GO), ("en", "de", *LATE)])
    assert pairs({"t.tsv": coded}, source_column=3, target_column=4) == [GO, LATE]


@pytest.mark.parametrize(
    "columns", [{"source_column": 2, "target_column": "1"}, {"source_column": 2}, {"target_column": 1}]
)
def test_numbers_read_a_table_with_the_translation_first(pairs, columns):
    assert pairs({"t.tsv": joined([GO[::-1], (), LATE[::-1]])}, **columns) == [GO, LATE]


@pytest.mark.parametrize("title", ["My talks, second edition\n", "My talks,\n\n"])
def test_a_title_as_wide_as_the_header_is_left_out(pairs, title):
    assert pairs({"t.csv": title + joined([("source", "target"), GO], ",")}) == [GO]


def test_a_pair_that_reads_as_a_header_does_not_cut_off_those_above(pairs):
    with pytest.raises(InputError, match="line 2: this may be a header below titles, or a pair"):
        pairs({"t.csv": "lamp,Lampe\ntitle,Titel\nboat,Boot\n"}, source_column=1, target_column=2)


@pytest.mark.parametrize("header", ["", "source\ttarget\n"])
@pytest.mark.parametrize(
    "rows",
    [
        [("Go home.", '"Geh heim.'), ('It is late."', "Es ist spät.")],
        [('"Go home.', 'Geh heim."'), LATE],
        [('"Go home."', '"Geh heim."'), ('He typed "".', "Er tippte nichts.")],
    ],
)
def test_quotes_in_a_raw_tsv_are_text(pairs, header, rows):
    assert pairs({"t.tsv": header + joined(rows)}) == rows


quotations = st.sampled_from(["Go on.", '"Go on.', 'Go on."', '"Go on."', '"Go," I said.'])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(quotations, quotations), min_size=1, max_size=5))
def test_quotations_may_open_and_close_in_any_cells(pairs, rows):
    assert pairs({"t.tsv": joined([*rows, GO])}) == [*rows, GO]


def test_quotes_around_every_cell_enclose_them(pairs):
    assert pairs({"t.tsv": '"Go home."\t"Geh heim."\n' * 3}) == [GO] * 3


def test_a_spreadsheets_cell_of_several_lines_is_one_segment(pairs):
    assert pairs({"t.tsv": 'source\ttarget\nGo home.\t"Geh\nheim."\n'}) == [GO]
