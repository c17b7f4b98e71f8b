import re
import runpy
import sys

import pytest

import meeplegym
from meeplegym.envs.runtime.registry import BUILT_IN
from tests.app.pages import PAGES, blocks
from tests.support import ROOT

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each_page
def test_generated_tables_are_current(page):
    regenerated = runpy.run_path(str(ROOT / "docs" / "generate.py"))["regenerated"]
    assert regenerated(page) == page.read_text(encoding="utf-8"), "run `make docs`"


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem)
def test_python_examples_run(page, tmp_path, monkeypatch, own_registry):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "page.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    runpy.run_path("page.py", run_name="__main__")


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


@pytest.mark.parametrize(
    ("page", "game", "rule"), [("city-of-kings", "Neoba", "story"), ("lore-battle", "LoreBattle", "scenario")]
)
def test_example_stories_and_scenarios_play(page, game, rule, tmp_path):
    [text] = blocks(ROOT / "docs" / "games" / f"{page}.md", "toml")
    (tmp_path / "own.toml").write_text(text)
    result = meeplegym.evaluate(game, "heuristic", episodes=3, rules={rule: str(tmp_path / "own.toml")})
    assert f'name = "{result.rules[rule]["name"]}"' in text


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_game_has_a_page(name):
    assert any(re.search(rf"<!-- generated: \w+ {name} -->", page.read_text(encoding="utf-8")) for page in PAGES)
