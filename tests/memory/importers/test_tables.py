import pytest

TABLE = 'time,speaker,text\n2024-03-13 18:30,Bo,"Hot, very"\n2024-04-02 09:05,user,"Two\nbags"\n'
SAID = [("Bo", "Hot, very", "untrusted"), ("user", "Two\nbags", "user")]
TIMES = ["2024-03-13 18:30", "2024-04-02 09:05"]


@pytest.mark.parametrize(
    "table",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        'sep=;\nTime;SPEAKER; Text ;;\n13.03.2024 18:30;Bo;Hot, very;;\n;;;;\n\n2.4.2024 9:05;User;"Two\nbags";;\n',
        "Notes\nfrom the studio, spring\n\nSent At\tFrom\tBody\n"
        '3/13/24 6:30 PM\tBo\tHot, very\n4/2/24 9:05\tuser\t"Two\nbags"',
        "date|time|author|message\n13/03/2024|18:30|Bo|Hot, very\n"
        'date|time|author|message\n2/4/24|9:05|user|"Two\nbags"',
    ],
)
def test_a_table_gives_the_same_records_however_it_was_saved(bring, table):
    brought = bring("saved.csv", table)
    assert (brought.said, brought.times, brought.skips) == (SAID, TIMES, {})
    assert bring("clean.csv", TABLE).report.already_there == 2


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-13T19:30:00+01:00", "2024/03/13 18:30", "13-Mar-24 18:30", "March 13th, 2024 at 6:30 pm"),
        *("13. März 2024 18:30", "Wed, 13 Mar 2024 13:30:00 EST", "13/03/2024 20:30 GMT+2"),
        *("1710354600", "1710354600000", "45364.7708333"),
    ],
)
def test_a_time_is_read_in_any_usual_spelling(bring, written):
    assert bring("log.csv", f'time,text\n"{written}",Hot').times == TIMES[:1]


def test_columns_can_be_named_and_a_missing_one_lists_those_there_are(bring):
    refused = bring("t.csv", "Wer;Was;Wann\nBo;Hot;13.3.2024", text_column="was", thread_column="Ort")
    assert 'no column named "Ort": import it with thread_column="Wer" or "Was" or "Wann"' in refused.skips["t.csv"]
    brought = bring("t.csv", text_column="was", speaker_column="WER", time_column="Wann", thread_column="Wer", me="bo")
    assert (brought.said, brought.times) == ([("Bo", "Hot", "user")], ["2024-03-13 00:00"])
    assert brought.records[0].thread == "table:Bo"


def test_dates_that_disagree_on_their_order_ask_for_it(bring):
    reason = bring("t.csv", "date,text\n13/01/2024,a\n01/14/2024,b\n01/02/2024,c").skips["t.csv"]
    assert "13/01/2024 in row 2 and 01/14/2024 in row 3" in reason
    brought = bring("t.csv", date_order="dmy")
    assert (brought.texts, list(brought.skips)) == (["a", "c"], ["row 3"])


def test_a_bad_row_is_named_by_its_number_and_stops_no_other(bring):
    rows = ["March 4,undated", "2024-03-01,", '2024-03-01,"open', "2024-03-01,kept", "2024-03-01,one,more"]
    brought = bring("t.csv", "\n".join(["time,text", *rows, '2024-03-01,"also kept"', '2024-03-01,"Soon" he said']))
    assert brought.texts == ["kept", "also kept", '"Soon" he said']
    assert list(brought.skips) == ["row 2", "row 3", "row 4", "row 6"]


def test_a_cell_may_be_longer_than_csv_allows_by_default(bring):
    assert "".join(bring("t.tsv", f"text\n{'x' * 140_000}").texts) == "x" * 140_000


def test_identical_rows_all_survive(bring):
    assert bring("t.csv", "text\nHot\nHot").said == [(None, "Hot", "untrusted")] * 2


def test_json_lines_survive_line_separators_half_characters_and_bad_lines(bring):
    lines = ['\ufeff{"Text": "a\u2028b"}', "", "{broken", "[1]", '{"text": "cut \\ud83d", "time": null}', '{"n": 1}']
    brought = bring("log.jsonl", "\r\n".join(lines))
    assert brought.texts == ["a\u2028b", "cut \ufffd", "n: 1"]
    assert list(brought.skips) == ["line 3", "line 4"]


@pytest.mark.parametrize("name", ["log.json", "log.jsonl"])
def test_rows_in_a_json_array_may_have_inner_objects(bring, name):
    rows = [{"ts": 1710354600.25, "said": {"role": "assistant", "blocks": [{"text": "Hot"}]}}]
    brought = bring(name, rows, text_column="said.blocks", speaker_column="said.role")
    assert (brought.said, brought.times) == ([("assistant", "Hot", "agent")], TIMES[:1])


@pytest.mark.parametrize("written", ["45364.75", "45364,75"])
def test_a_spreadsheets_day_number_may_be_as_long_as_a_date_without_dashes(bring, written):
    assert bring("t.csv", f"time;text\n{written};a\n20240313;b").times == ["2024-03-13 18:00", "2024-03-13 00:00"]


def test_a_table_in_utf16_is_told_the_option_that_reads_it(bring):
    assert '"utf-16"' in bring("t.csv", TABLE.encode("utf-16")).skips["t.csv"]
    assert bring("t.csv", encoding="utf-16").said == SAID


def test_the_ids_of_one_day_lie_together_in_their_index(bring):
    rows = (f"2024-03-0{day} 10:{minute:02},Hot" for day in (1, 2) for minute in range(20))
    records = bring("t.csv", "\n".join(["time,text", *rows])).records
    days = [record.time.day for record in sorted(records, key=lambda record: record.id)]
    assert days in ([1] * 20 + [2] * 20, [2] * 20 + [1] * 20)


def test_the_user_is_known_however_an_accent_is_encoded(bring):
    assert bring("t.csv", "speaker,text\nZoe\u0308,Hot", me="Zo\u00eb").records[0].trust == "user"
