"""People from the spreadsheet that a shopper keeps today, and back out as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from data.catalog.importing import table
from data.catalog.importing.files import as_text
from data.errors import Problem
from data.money import DEFAULT_CURRENCY
from data.numerals import numbers
from data.text import plain, word_list
from data.vocabulary import relationship_named
from tools.lists.birthdays import day_comes_first, is_ambiguous
from tools.lists.book import MOST_PEOPLE, Book
from tools.lists.gift_list import GiftList
from tools.lists.person import Gift, Person, new_id
from tools.lists.rows import OF_AN_ENTRY, Cells, Row, row_of
from tools.shopping.brief import Brief

MAX_BYTES = 5_000_000
FORMULA = re.compile(r"^(?=\s*[=+\-@\t\r])")
SIGN = re.compile(r"[$€£¥₹]|\b(?:usd|eur|gbp|cad|aud|chf)\b")


@dataclass
class Sheet:
    rows: dict[str, Row]  # by place
    unused: list[str]  # headers
    day_first: bool | None  # None where its dates do not show it

    @property
    def currency(self) -> str:
        written = (
            number.currency
            for row in self.rows.values()
            for number in numbers(f"{row.get('budget')} {row.get('spent')}")
        )
        return next(filter(None, written), DEFAULT_CURRENCY)

    @property
    def has_ambiguous_dates(self) -> bool:
        return self.day_first is None and any(
            is_ambiguous(row.get("birthday", "")) for row in self.rows.values()
        )


@dataclass
class Imported:
    book: Book
    people: list[str] = field(default_factory=list)  # ids
    remarks: list[str] = field(default_factory=list)


def read_sheet(data: bytes) -> Sheet:
    if len(data) > MAX_BYTES:
        raise Problem(f"It is larger than the limit of {MAX_BYTES // 10**6} MB.")
    fields = {header: name for name, headers in word_list("lists")["columns"].items() for header in headers}
    found = (
        table.from_workbook(data, fields)
        if data.startswith(b"PK\x03\x04")
        else table.from_text(as_text(data), fields)
    )
    meaning = {
        column: fields.get(column) or fields.get(" ".join(SIGN.sub("", column).split()))
        for column in found.columns
    }
    if not {"name", "first_name", "relationship"} & {*meaning.values()}:
        raise Problem(
            f"No column is headed Name or Relationship. Its headers are: {', '.join(found.headers[:8])[:200]}."
        )
    if len(found.rows) > MOST_PEOPLE:
        raise Problem(f"It has {len(found.rows):,} rows, and the limit is {MOST_PEOPLE:,}.")
    rows = {
        line.place: _row(line, meaning, dict(zip(found.columns, found.headers, strict=True)))
        for line in found.rows
    }
    rows = {
        place: row
        for place, row in rows.items()
        if plain(row.get("name", "")).strip(": ") not in ("total", "totals", "sum")
    }
    unused = [
        header
        for column, header in zip(found.columns, found.headers, strict=True)
        if header and not meaning[column]
    ]
    return Sheet(rows, unused, day_comes_first(row.get("birthday", "") for row in rows.values()))


def with_sheet(book: Book, sheet: Sheet, list_id: str | None, cells: Cells) -> Imported:
    """Adds to whoever is known already. A cell that cannot be read goes into their notes, so nothing is lost."""
    imported = Imported(book)
    for place, row in sheet.rows.items():
        who, book = row.get("name") or row.get("relationship"), imported.book
        if not who:
            imported.remarks.append(f"Skipped {place}: it names nobody.")
            continue
        relationship = row.get("relationship") and (
            relationship_named(row["relationship"]) or row["relationship"].lower()
        )
        alike = [
            p
            for p in book.called(who, relationship or None)
            if p.id not in imported.people and plain(p.brief.who) in (plain(who), relationship)
        ]
        person = alike[0] if alike else Person(id=new_id(), brief=Brief())
        known, kept = row_of(person, None, cells.today), dict(row)
        for name, joint in (("interests", ", "), ("avoid", ", "), ("sizes", "; "), ("notes", "; ")):
            if known[name] and name in kept:
                kept[name] = known[name] if kept[name] in known[name] else f"{known[name]}{joint}{kept[name]}"
        past = [
            Gift(title=title[:300]) for each in kept.pop("past", "").split(";") if (title := each.strip())
        ]
        person = person.model_copy(
            update={"past": (*person.past, *(g for g in past if g.title not in person.gifts.values()))}
        )
        for name in [name for name in kept if name not in ("name", "relationship", "notes")]:
            try:
                cells.write(book, person, {"name": "x", name: kept[name]}, list_id)
                if name in OF_AN_ENTRY and not list_id:
                    raise Problem(f"A {name} needs a list.")
            except Problem as problem:
                imported.remarks.append(f"{place.capitalize()}: {problem} It is kept in the notes.")
                kept["notes"] = "; ".join(
                    filter(None, (kept.get("notes", known["notes"]), f"{name}: {kept.pop(name)[:200]}"))
                )
        try:
            imported.book = cells.write(book, person, kept, list_id)
            imported.people.append(person.id)
            imported.remarks += (
                f"{place.capitalize()}: {each}."
                for each in _surprises(book, imported.book, person.id, list_id, cells.today)
            )
        except Problem as problem:
            imported.remarks.append(f"Skipped {place}: {problem}")
    return imported


def _surprises(before: Book, after: Book, person: str, list_id: str | None, today: date) -> Iterator[str]:
    """What a row would replace, and amounts that will not read as they were written."""
    on = after.lists.get(list_id or "")
    if person in before.people:
        was_on = before.lists.get(list_id or "")
        old = row_of(before.people[person], was_on if was_on and person in was_on.entries else None, today)
        new = row_of(after.people[person], on, today)
        for name in ("birthday", "age", "budget", "gift", "spent"):
            if old.get(name) and old[name] != new[name]:
                yield f"{after.labels[person]}'s {name} {old[name]} becomes {new[name] or 'empty'}"
    if on:
        entry = on.entries[person]
        for amount in filter(None, (entry.budget, *(gift.price for gift in entry.bought))):
            if amount.currency != on.currency:
                yield f"{amount} is shown converted from {amount.currency}, as {on.sum([amount])}"


def as_csv(book: Book, on: GiftList | None, today: date) -> bytes:
    """With a byte order mark, for Excel, and an apostrophe before whatever it would take for a formula."""
    rows = [
        row_of(book.people[id_], on, today)
        | ({"currency": on.currency} if on else {})
        | {"past gifts": "; ".join(gift.title for gift in book.people[id_].past)}
        for id_ in (on.entries if on else book.people)
    ]
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(column.capitalize() for column in next(iter(rows), {"name": ""}))
    writer.writerows([FORMULA.sub("'", cell) for cell in row.values()] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _row(line: table.Row, meaning: dict[str, str | None], headers: dict[str, str]) -> Row:
    """A column that means nothing here goes into the notes, under its header."""
    row: Row = {}
    for column, cell in line.items():
        name, text = meaning[column] or "notes", re.sub(r"^'(?=\s*[=+\-@])", "", cell)
        if (
            name in ("budget", "spent")
            and (sign := SIGN.search(column))
            and not re.search(r"[^\d\s.,]", text)
        ):
            text = f"{text} {sign[0].upper()}"
        is_one_of_several = not meaning[column] or (
            name == "sizes" and list(meaning.values()).count(name) > 1
        )
        text = f"{headers[column]}: {text}".lstrip(": ") if is_one_of_several else text
        row[name] = (
            "; ".join(filter(None, (row.get(name), text)))
            if name in ("notes", "sizes", "avoid", "interests", "ideas")
            else row.get(name, text)
        )
    if name := " ".join(
        filter(None, (row.pop("first_name", None) or row.get("name"), row.pop("last_name", None)))
    ):
        row["name"] = name
    if (relationship := relationship_named(name)) and relationship_named(
        row.get("relationship", name)
    ) == relationship:  # "Mum"
        row["relationship"] = row.pop("name")
    currency = row.pop("currency", "")
    return row | {
        name: f"{row[name]} {currency}"
        for name in ("budget", "spent")
        if currency and re.fullmatch(r"[\d\s.,]+", row.get(name, ""))
    }
