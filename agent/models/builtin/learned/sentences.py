"""The labelled sentences: data/talk/LANGUAGE/*.txt, in the format that docs/planner.md gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from data.text import content_hash

FOLDER = Path(str(files("data"))) / "talk"
FILES = sorted(FOLDER.glob("*/*.txt"))
CARD = "widget"  # stands for whatever names a card on show
HEADING = re.compile(r"# ([a-z_/]+)")
MARKED = re.compile(
    r"\[\+(?P<like>[^]]*)\]|\[-(?P<avoid>[^]]*)\]|\[=(?P<name>[^]]*)\]|\[>(?P<gift>[^]]*)\]|\{(?P<note>[^}]*)\}"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    act: str
    marks: tuple[tuple[int, int, str], ...]  # where it has a like, an avoid, a name, a gift or a note
    file: Path


def sentences() -> Iterator[Sentence]:
    for file in FILES:
        act = ""
        for line in file.read_text("utf-8").splitlines():
            if heading := HEADING.fullmatch(line.strip()):
                act = heading[1]
            elif line.strip():
                yield _sentence(line.strip().replace("@", CARD), act, file)


def fingerprint() -> str:
    return content_hash("".join(file.read_text("utf-8") for file in FILES))


def _sentence(line: str, act: str, file: Path) -> Sentence:
    text, marks, done = "", [], 0
    for match in MARKED.finditer(line):
        mark = match.lastgroup or ""
        text += line[done : match.start()]
        marks.append((len(text), len(text) + len(match[mark]), mark))
        text, done = text + match[mark], match.end()
    return Sentence(text + line[done:], act, tuple(marks), file)
