"""Whom a product is made for, from an age field or else from its own words."""

import re

from data.text import mentions, plain, word_list

Ages = tuple[int | None, int | None]
UNIT = r"(months?|mos?|mois|years?|yrs?|ans)\b(?! (?:warranty|guarantee|subscription|membership|of|de)\b)"
RANGE = re.compile(rf"\b(\d\d?) ?(?:-|–|to|a) ?(\d\d?) ?{UNIT}|\bages?:? (\d\d?) ?(?:-|–|to) ?(\d\d?)\b")
FROM = re.compile(
    r"\b(?:ages?:? (\d\d?) ?(?:\+|and up|and over)|(\d\d?) ?\+ ?(?:years|yrs|ans)|des (\d\d?) ans)"
)
FOR_THE_SMALL = re.compile(
    r"(?<!not )\b(?:suitable|safe|made|designed|perfect|ideal) for (?:your )?(?:bab(?:y|ies)|newborns?|infants?|toddlers?)\b(?! shower)"
    r"|\b(?:from birth|des la naissance|(?:from|des) (\d\d?) (?:months|mois)|(\d\d?) ?(?:months|mois) ?(?:\+|and up))"
)
NOT_FOR_THE_SMALL = re.compile(
    r"\b(?:not|ne convient pas)\b[^.]{0,40}(?:under|moins de) (?:the age of )?(?:3|three|36)\b"
)


def ages(field: str, labels: str, description: str) -> Ages:
    """`labels` is the title, category, tags and options. A description is trusted only after the word "age", or about the under-threes."""
    words, field = word_list("columns"), plain(field)
    if field in words["age_groups"]:
        youngest, *oldest = words["age_groups"][field]
        return youngest, next(iter(oldest), None)
    if (
        NOT_FOR_THE_SMALL.search(plain(description))
        and (found := ages(field, labels, ""))
        and (found[0] or 0) < 3
    ):
        return 3, found[1] if (found[1] or 0) >= 3 else None
    stated = " ".join(re.findall(r"\bages?\b.{0,20}", plain(description)))
    for text in (f"age {field}{'+' * field.isdecimal()}" if field else "", plain(labels), stated):
        if (found := _in_numbers(text)) != (None, None):
            return found
    for group in words["made_for"]:
        if mentions(labels, group["words"]) and not mentions(labels, group["unless"]):
            return group["ages"][0], group["ages"][1]
    if months := FOR_THE_SMALL.search(plain(f"{labels}. {description}")):
        return int(months[1] or months[2] or 0) // 12 or int("toddler" in months[0]), 5
    return None, None


def _in_numbers(text: str) -> Ages:
    spans = [
        (int(low or age_low) // per_year, int(high or age_high) // per_year)
        for low, high, unit, age_low, age_high in RANGE.findall(text)
        for per_year in [12 if unit.startswith("m") else 1]
    ]
    if spans:
        return min(low for low, _ in spans), max(high for _, high in spans)
    return (int("".join(found.groups(""))), None) if (found := FROM.search(text)) else (None, None)
