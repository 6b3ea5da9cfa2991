import re
from datetime import date, datetime, time

import pytest
from openpyxl.comments import Comment

from support.exports import repacked, workbook

RUNS = [["Date", "Route", "Km", "Notes"], [date(2024, 3, 13), "Canal", 8.4, "windy"], [date(2024, 4, 2), "Hill", 5]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize("rows", [RUNS, [["My runs"], [], *RUNS, [], []], [[], *([None, *row] for row in RUNS)]])
def test_a_sheet_gives_the_same_records_as_its_csv(bring, rows):
    brought = bring("runs.xlsx", workbook(Runs=rows))
    assert brought.texts == [
        "Date: 2024-03-13\nRoute: Canal\nKm: 8.4\nNotes: windy",
        "Date: 2024-04-02\nRoute: Hill\nKm: 5",
    ]
    assert bring("runs.csv", "Date,Route,Km,Notes\n2024-03-13,Canal,8.4,windy").report.already_there == 1


def test_every_visible_sheet_is_read_and_a_hidden_one_is_named(bring):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    same = [["Item", "Sum"], ["Clay", 12]]
    brought = bring("costs.xlsx", workbook(hide, Ana=same, Bo=same, Old=same))
    assert brought.texts == ["Item: Clay\nSum: 12\nSheet: Ana", "Item: Clay\nSum: 12\nSheet: Bo"]
    assert brought.skips == {"sheet Old": "it is hidden"}


@pytest.mark.parametrize(
    ("value", "format_", "shown"),
    [
        (0.07, "0%", "7%"),
        (7, '0"%"', "7%"),
        (0.1 + 0.2, "General", "0.3"),
        (12.5, "#,##0.00 [$€-407]", "12.5 €"),
        (12.5, '"$"#,##0.00;[Red]-"$"#,##0.00', "12.5 $"),
        (5.5, '0.0" kg"', "5.5 kg"),
        (5.5, '_(* #,##0.00_);_(* "-"??_)', "5.5"),
        (1.5, "[h]:mm", "36:00:00"),
        (1500000, '0.0,,"M"', "1500000"),
        (5551234567, '"("000") "000-0000', "5551234567"),
        (4109, "00000", "04109"),
        (True, "General", "TRUE"),
        (time(18, 30), "h:mm", "18:30"),
        (datetime.fromisoformat("2024-03-13 18:30"), "m/d/yy h:mm", "2024-03-13 18:30:00"),
    ],
)
def test_a_value_keeps_what_its_format_says(bring, value, format_, shown):
    def style(book):
        book["One"]["B2"].number_format = format_

    assert bring("t.xlsx", workbook(style, One=[["Item", "Is"], ["Clay", value]])).texts == [f"Item: Clay\nIs: {shown}"]


def test_a_formula_gives_its_result_or_else_itself_with_a_warning(bring):
    def calculate(parts):
        parts[SHEET] = re.sub(rb"<f>1\+1</f><v ?/?>(</v>)?", b"<f>1+1</f><v>2</v>", parts[SHEET])

    brought = bring("t.xlsx", repacked(workbook(One=[["Item", "Sum"], ["Clay", "=1+1"], ["Tin", "=2+2"]]), calculate))
    assert brought.texts == ["Item: Clay\nSum: 2", "Item: Tin\nSum: =2+2"]
    assert "no saved result" in brought.warnings


def test_a_sheet_that_declares_too_few_rows_is_read_whole(bring):
    def shrink(parts):
        parts[SHEET] = parts[SHEET].replace(b'ref="A1:D3"', b'ref="A1"')

    assert bring("runs.xlsx", repacked(workbook(Runs=RUNS), shrink)).report.added == 2


def test_a_cell_far_from_the_others_is_kept_and_a_comment_is_named(bring):
    def scribble(book):
        book["Runs"]["XFD50000"] = "Buy shoes"
        book["Runs"]["B2"].comment = Comment("Muddy", "Bo")

    brought = bring("runs.xlsx", workbook(scribble, Runs=RUNS))
    assert (brought.texts[-1], len(brought.texts)) == ("column 16384: Buy shoes", 3)
    assert "comments" in brought.skips["runs.xlsx"]


def test_a_cell_that_is_merged_down_holds_for_each_of_its_rows(bring):
    rows = [["Date", "Item"], [date(2024, 3, 13), "Clay"], [None, "Tin"]]
    brought = bring("t.xlsx", workbook(lambda book: book["One"].merge_cells("A2:A3"), One=rows))
    assert brought.texts[1] == "Date: 2024-03-13\nItem: Tin"
