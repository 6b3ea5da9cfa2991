"""Tables of data, where test_tables.py has tables of messages."""

import pytest

RUNS = "Date,Route,Km,Notes\n2024-03-13,Canal,8.4,windy\n2024-04-02,Hill,5,\n"
TEXTS = ["Date: 2024-03-13\nRoute: Canal\nKm: 8.4\nNotes: windy", "Date: 2024-04-02\nRoute: Hill\nKm: 5"]
DAYS = ["2024-03-13 00:00", "2024-04-02 00:00"]


def test_a_row_keeps_every_column_with_its_name(bring):
    brought = bring("runs.csv", RUNS)
    assert (brought.texts, brought.times, brought.skips, brought.warnings) == (TEXTS, DAYS, {}, "")


@pytest.mark.parametrize(
    "table",
    [
        "\ufeff" + RUNS.replace("\n", "\r\n"),
        RUNS.replace(",", ";").replace("8.4", "8,4"),
        RUNS.replace(",", "\t").replace("\n", "\t\n\t\t\t\n"),
        RUNS.replace("Date,Route,Km,Notes", "DATE, route ,KM,notes"),
        RUNS.replace("2024-03-13", "13.03.2024").replace("2024-04-02", "2.4.24"),
        RUNS.replace("2024-03-13", '"March 13, 2024"').replace("2024-04-02", "2 Apr 2024"),
        RUNS.replace("2024-", "2567-"),
        "My runs, 2024\n\n" + RUNS,
        "Name:,Bo Lind,,\nPrinted,,,2024-05-01\n,,,\n" + RUNS,
        "Route,Notes,Km,Date\nCanal,windy,8.4,2024-03-13\nHill,,5,2024-04-02",
    ],
)
def test_it_gives_the_same_records_however_it_was_saved(bring, table):
    brought = bring("saved.csv", table)
    assert (brought.times, brought.skips) == (DAYS, {})
    assert bring("runs.csv", RUNS).report.already_there == 2


def test_a_statement_needs_no_option_and_is_dated_by_its_values(bring):
    above = "Konto;DE02 1203\nName;Bo Lind\nZeitraum;01.03.2024 - 30.04.2024\n\n"
    brought = bring(
        "bank.csv", f"{above}Buchung;Empfänger;Betrag\n13.03.2024;Töpferei;-12,50\n02.04.2024;Lohn;1.200,00\n"
    )
    assert brought.texts[0] == "Buchung: 2024-03-13\nEmpfänger: Töpferei\nBetrag: -12,50"
    assert (brought.times, brought.records[0].trust) == (DAYS, "untrusted")
    assert "above the header is not stored" in brought.warnings
    assert "DE02 1203" in brought.warnings


def test_a_table_with_no_header_loses_no_row(bring):
    brought = bring("bank.csv", "2024-03-13,-12.50,Pottery\n2024-04-02,1200.00,Wages\n")
    assert brought.texts[0] == "column 1: 2024-03-13\ncolumn 2: -12.50\ncolumn 3: Pottery"
    assert (brought.times, "no header" in brought.warnings) == (DAYS, True)


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("Item,Sum,Sum,\nClay,1,2,paid", "Item: Clay\nSum: 1\nSum (column 3): 2\ncolumn 4: paid"),
        (",Item,Shop\n0,Clay,Bo's", "column 1: 0\nItem: Clay\nShop: Bo's"),
        ("Country,2023,2024\nPeru,1,2", "Country: Peru\n2023: 1\n2024: 2"),
        ("From,To\nUlm,Bonn", "From: Ulm\nTo: Bonn"),
        ("Wer,Was\nuser,hello", "Wer: user\nWas: hello"),
        ("Tool,Version\nKiln,1.2.10", "Tool: Kiln\nVersion: 1.2.10"),
        ("Shop,Phone\nBo's,1710354600", "Shop: Bo's\nPhone: 1710354600"),
        ("Name,Birthday\nBo,13.03.1980", "Name: Bo\nBirthday: 13.03.1980"),
        ("Route,Time\nCanal,42:10", "Route: Canal\nTime: 42:10"),
        ("Date,Notes\nMarch 4,windy", "Date: March 4\nNotes: windy"),
        ("Runs, spring\nRoute;Km\nCanal;8,4", "Route: Canal\nKm: 8,4"),
        ("Item,Tags\nClay,red;wet", "Item: Clay\nTags: red;wet"),
        ("Shop;Where\nBo's;Mill St, Ulm, Germany", "Shop: Bo's\nWhere: Mill St, Ulm, Germany"),
        ("text\nHot, very hot", "Hot, very hot"),
    ],
)
def test_odd_columns_are_kept_and_date_nothing(bring, table, text):
    (record,) = bring("t.csv", table).records
    assert (record.text, record.speaker) == (text, None)
    assert record.time.year > 2024  # the file's


def test_a_time_column_adds_the_time_of_day_only_if_it_is_one(bring):
    brought = bring("t.csv", "Day,Time,Route\n2024-03-13,18:30,Canal\n2024-04-02,42:10,Hill")
    assert brought.times == ["2024-03-13 18:30", DAYS[1]]
    assert brought.texts[1] == "Day: 2024-04-02\nTime: 42:10\nRoute: Hill"


def test_a_row_with_a_word_for_its_date_is_kept_with_a_warning(bring):
    brought = bring("runs.csv", RUNS + "Total,,13.4,")
    assert brought.texts[-1] == "Date: Total\nKm: 13.4"
    assert '"Total" in row 4' in brought.warnings


def test_of_several_date_columns_the_first_is_taken_and_another_can_be_named(bring):
    table = "Ordered,Delivered,Item\n2024-03-13,2024-04-02,Clay"
    assert (
        'dated by "Ordered". If that is wrong: import it with time_column="Delivered"'
        in bring("t.csv", table, dry_run=True).warnings
    )
    assert bring("t.csv", time_column="Delivered").times == DAYS[1:]


def test_dates_found_by_value_whose_order_is_unclear_stay_as_written(bring):
    brought = bring("t.csv", "Posted,Sum\n01/02/2024,5")
    assert brought.texts == ["Posted: 01/02/2024\nSum: 5"]
    assert 'undo the import, and import it with date_order="dmy" or "mdy"' in brought.warnings


def test_rows_that_differ_only_in_another_column_are_both_kept(bring):
    bring("a.csv", "Date,Route,Notes\n2024-03-13,Canal,windy")
    assert bring("b.csv", "Date,Route,Notes\n2024-03-13,Hill,windy").report.added == 1


def test_a_message_comes_first_and_its_other_columns_after_it(bring):
    brought = bring("t.csv", "id,posted,from,text\n7,2024-03-13,Bo,Hot")
    assert (brought.said, brought.times) == ([("Bo", "Hot\nid: 7", "untrusted")], DAYS[:1])


def test_a_header_with_no_rows_is_named(bring):
    assert '"Route, Km"' in bring("t.csv", "Route,Km\n").skips["t.csv"]


def test_json_keeps_numbers_lists_and_inner_objects(bring):
    rows = [{"day": "2024-03-13", "laps": [61, 59], "shoes": [{"text": "red", "worn": True}], "at": {"km": 8.4}}]
    (text,) = bring("runs.json", rows).texts
    assert text == "day: 2024-03-13\nlaps.1: 61\nlaps.2: 59\nshoes: red\nshoes.1.worn: True\nat.km: 8.4"


@pytest.mark.parametrize("end", ["", "\n"])
def test_rows_are_found_under_any_key_and_what_stands_beside_them_is_named(bring, end):
    brought = bring("runs.json", '{"owner": "Bo", "runs": [{"km": 8}, {"km": 5}]}' + end)
    assert (brought.texts, list(brought.skips)) == (["km: 8", "km: 5"], ['"owner"'])


def test_every_list_of_an_object_is_read_and_so_is_the_text_beside_them(bring):
    board = {"title": "Spring plans", "cards": [{"name": "Dig"}], "labels": [{"name": "home"}]}
    assert bring("board.json", board).texts == ["name: Dig", "name: home", "title: Spring plans"]


def test_a_role_in_a_list_of_accounts_earns_no_trust(bring):
    brought = bring("staff.csv", "Name,Role,Notes\nBo,user,wants a refund", me="Bo")
    assert brought.said == [(None, "Name: Bo\nRole: user\nNotes: wants a refund", "untrusted")]


def test_a_short_year_from_50_on_is_in_the_last_century(bring):
    assert bring("t.csv", "Event,Date\nWedding,14/06/65").texts == ["Event: Wedding\nDate: 1965-06-14"]


def test_a_row_of_data_with_a_span_for_its_date_is_kept(bring):
    brought = bring("runs.csv", RUNS + '"March 14, 2024 → March 18, 2024",Alps,90,')
    assert (len(brought.texts), "no single date" in brought.warnings) == (3, True)


@pytest.mark.parametrize(
    ("table", "warning"),
    [("milk\neggs", '"milk" is taken for the names'), ("Booked,Item\n45364,Clay", 'time_column="Booked"')],
)
def test_what_a_table_leaves_in_doubt_is_said(bring, table, warning):
    assert warning in bring("t.csv", table).warnings
