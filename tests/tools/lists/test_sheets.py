"""People in from a spreadsheet, and out as CSV and as a calendar."""

import csv
import io
from datetime import date, datetime, timedelta

import pytest
from icalendar import Calendar
from openpyxl import Workbook

from data.errors import Problem
from tools.lists.birthdays import read_birthday
from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.merging import merged, patch_between
from tools.lists.person import Birthday
from tools.lists.reminders import as_calendar
from tools.lists.rows import Cells, row_of
from tools.lists.sheets import as_csv, read_sheet, with_sheet

TODAY = date(2026, 11, 1)
CELLS = Cells(TODAY)
EMPTY = Book().with_list(GiftList(id="x", name="Christmas 2026", day=date(2026, 12, 25)))
CLEAN = "Name,Relationship,Birthday,Likes,Budget\nZoë,friend,1990-03-14,yoga,40\nTom,brother,1988-07-02,chess,25.50\n"


def imported(data, book=EMPTY):
    sheet = read_sheet(data.encode() if isinstance(data, str) else data)
    return with_sheet(book, sheet, "x", Cells(TODAY, bool(sheet.day_first)))


def rows(book):
    return [row_of(person, book.lists["x"], TODAY) for person in book.people.values()]


def workbook():
    book, file = Workbook(), io.BytesIO()
    for row in (
        ["Presents"],
        [],
        ["Name", "Relationship", "DOB", "Interests", "Budget"],
        ["Zoë", "Friend", datetime(1990, 3, 14), "Yoga", 40],
        ["Tom", "Brother", datetime(1988, 7, 2), "Chess", 25.5],
    ):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "Cadeaux 2026;;;;\r\n\r\nNom;Relation;Anniversaire;Aime;Budget\r\nZoë;amie;14/03/1990;yoga;40\r\nTom;frère;02/07/1988;échecs;25,50\r\n".encode(
            "cp1252"
        ),
        "Name\tRelationship\tBirthday\tLikes\tBudget\nZoë\tfriend\t3/14/90\tyoga\t$40\nTom\tbrother\t7/2/88\tchess\t$25.50\nTotal\t\t\t\t$65.50".encode(
            "utf-16"
        ),
        CLEAN.replace("1990-03-14", "14th March 1990").replace("1988-07-02", '"July 2, 1988"'),
        workbook(),
    ],
    ids=["french excel", "unicode text", "spelt dates", "workbook"],
)
def test_a_sheet_as_people_save_it_reads_as_a_clean_one(data):
    clean = rows(imported(CLEAN).book)
    assert (clean[0]["birthday"], clean[0]["age"], clean[1]["budget"]) == ("14 March 1990", "36", "25.50")
    assert rows(imported(data).book) == clean


def test_dates_that_read_either_way_are_not_guessed():
    assert read_sheet(b"Name,Birthday\nAda,3/4/1990\n").has_ambiguous_dates


@pytest.mark.parametrize(
    ("cell", "expected"), [("29 Feb", (2, 29, None)), ("3 mars 1961", (3, 3, 1961)), ("32946", (3, 14, 1990))]
)
def test_birthdays(cell, expected):
    assert read_birthday(cell, True, TODAY) == Birthday(
        **dict(zip(("month", "day", "year"), expected, strict=True))
    )


def test_what_cannot_be_read_is_kept_and_said():
    result = imported("Name,Birthday,Shoe colour\nAda,in spring,red\n")
    assert rows(result.book)[0]["notes"] == "Shoe colour: red; birthday: in spring"
    assert "is not a date" in result.remarks[0]


def test_importing_adds_to_someone_known_and_says_what_it_replaces():
    result = imported("Name,Likes,Budget\nTom,cycling,£30\n", imported(CLEAN).book)
    assert [row["interests"] for row in rows(result.book)] == ["yoga", "chess, cycling"]
    assert "budget 25.50 becomes" in " ".join(result.remarks) and "converted from GBP" in " ".join(
        result.remarks
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"Price,Colour\n1,red\n", "headed Name"), (b"Name,Age\n" + b"A,1\n" * 1001, "limit is 1,000")],
)
def test_a_sheet_that_cannot_be_used_says_why(data, cause):
    with pytest.raises(Problem, match=cause):
        read_sheet(data)


def test_an_export_keeps_text_as_text_and_comes_back_whole():
    book = imported(CLEAN.replace("Tom", "=Tom()")).book
    data = as_csv(book, book.lists["x"], TODAY)
    assert [row["Name"] for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))] == [
        "Zoë",
        "'=Tom()",
    ]
    assert rows(imported(data).book) == rows(book)


def test_the_calendar_reminds_in_time_to_order():
    events = Calendar.from_ical(as_calendar(imported(CLEAN).book, TODAY)).walk("VEVENT")
    assert [event.start for event in events] == [date(2027, 3, 14), date(2027, 7, 2), date(2026, 12, 25)]
    assert all(alarm.decoded("trigger") < -timedelta(6) for event in events for alarm in event.walk("VALARM"))


def test_two_tabs_edit_one_person_and_only_a_true_clash_is_left_out():
    drawn = imported(CLEAN).book
    person = next(iter(drawn.people.values()))
    theirs = CELLS.write(drawn, person, {"interests": "yoga, tea", "budget": "45"}, "x")
    mine = CELLS.write(drawn, person, {"interests": "yoga, jazz", "sizes": "M", "budget": "50"}, "x")
    book, conflicts = merged(patch_between(drawn, mine), theirs)
    assert [rows(book)[0][name] for name in ("interests", "sizes", "budget")] == [
        "yoga, tea, jazz",
        "M",
        "45.00",
    ]
    assert [edit.path[-1] for edit in conflicts] == ["budget"]
