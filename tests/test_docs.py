"""The docs quote the real source, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LESSON = (ROOT / "docs" / "lesson.md").read_text("utf-8")
BLOCKS = re.findall(r"```python (\S+)\n(.*?)```", LESSON, re.DOTALL)


def test_every_block_of_the_lesson_names_its_source():
    assert len(BLOCKS) == LESSON.count("```python") > 5


@pytest.mark.parametrize(("file", "quoted"), BLOCKS)
def test_the_lesson_quotes_the_real_source(file, quoted):
    assert quoted in (ROOT / file).read_text("utf-8")


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
