import re
import runpy

import pytest

from meeplegym.envs.core.registry import BUILT_IN
from support import ROOT, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@each_page
def test_generated_tables_are_current(page):
    regenerated = runpy.run_path(str(ROOT / "docs" / "generate.py"))["regenerated"]
    assert regenerated(page) == page.read_text(encoding="utf-8"), "run `make docs`"


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem)
def test_python_examples_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    done = python("\n".join(blocks(page, "python")), cwd=tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "text", [text for page in PAGES for text in blocks(page, "json") if "meeplegym.position" in text], ids=len
)
def test_example_positions_open(text, cli, tmp_path):
    (tmp_path / "position.json").write_text(text)
    game = re.search(r'"game": "(\w+)"', text)[1]
    summary = cli(
        "eval", game, "--agent", "random", "--episodes", 3, "--position", tmp_path / "position.json", "--json"
    )
    assert summary.json()["episodes"] == 3


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_game_has_a_page(name):
    assert any(re.search(rf"<!-- generated: \w+ {name} -->", page.read_text(encoding="utf-8")) for page in PAGES)
