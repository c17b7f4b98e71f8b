"""What every game's content owes. `make soak` plays many more random packs, and MEEPLEGYM_PACKS sets how many here."""

import csv
import io
import os
import random

import numpy as np
import pytest

import meeplegym
from meeplegym.conformance.packs import random_pack
from meeplegym.conformance.soak import soak
from meeplegym.envs.content.layers import GUIDE_FILE
from meeplegym.envs.kit import BadInput, Sheet
from meeplegym.envs.runtime.registry import BUILT_IN
from tests.formats.damage import damaged
from tests.formats.readers import play_on

GAMES = [name for name, module in BUILT_IN.items() if not module.startswith("classic.")]
PACKS = int(os.environ.get("MEEPLEGYM_PACKS", "4"))
pytestmark = pytest.mark.parametrize("name", GAMES)


def plays(game, seed):
    soak(game, 1500, seed)
    state = game.initial(seed)
    assert game.rules_text()
    agent, rng = meeplegym.make_agent("ppo", game), np.random.default_rng(seed)
    for _ in range(12):
        if game.player(state) == game.OVER:
            break
        state = game.advance(game.step(state, agent.act(game.view(state)).id, rng), rng)
    assert game.view(state, 0).text
    assert game.loaded.game.draw(game.loaded.record(np.array(state)), 0, [])
    play_on(game, state)


def test_an_unedited_pack_gives_the_defaults_tables(name, tmp_path):
    default = meeplegym.load_game(name)
    game = meeplegym.load_game(name, content=meeplegym.write_content(name, tmp_path / "pack"))
    assert game.rules == default.rules
    assert bytes(game.loaded.game.tables) == bytes(default.loaded.game.tables)


def test_the_guide_explains_every_table_and_column(name, tmp_path):
    guide = (meeplegym.write_content(name, tmp_path / "pack") / GUIDE_FILE).read_text(encoding="utf-8")
    assert [line for line in guide.splitlines() if line.startswith("| `") and line.endswith("|  |")] == []
    assert all(table.about for table in meeplegym.load_game(name).rules.content.content.tables)


def test_sheets_from_another_spreadsheet_read_the_same(name, tmp_path):
    folder, default = meeplegym.write_content(name, tmp_path / "pack"), meeplegym.load_game(name).rules
    for table in (one for one in default.content.content.tables if isinstance(one, Sheet)):
        header, *rows = csv.reader(io.StringIO((folder / table.file).read_text(encoding="utf-8-sig")))
        with (folder / table.file).open("w", encoding="utf-8-sig", newline="") as file:
            shouted = ([cell.upper() for cell in row] for row in [header, *reversed(rows)])
            csv.writer(file, delimiter=";").writerows([[f"My {table.name}"], [], *shouted, [""] * len(header)])
    assert meeplegym.load_game(name, content=folder).rules.content.changes == {}


def test_random_packs_play(name):
    default, played = meeplegym.load_game(name), 0
    for seed in range(PACKS):
        pack = random_pack(default.rules.content, np.random.default_rng([seed, *name.encode()]), 25)
        print(f"seed {seed}: content={pack.changes}")
        try:
            game = meeplegym.load_game(name, content=pack.changes)
        except BadInput:  # the pack took out what a parameter names by default
            continue
        played += pack != default.rules.content
        assert game.rules.content == pack
        assert (game.num_actions, game.observation_layout) == (default.num_actions, default.observation_layout)
        plays(game, seed)
    assert played


def test_a_damaged_file_plays_or_is_refused(name, tmp_path):
    clean, rng = meeplegym.write_content(name, tmp_path / "clean"), random.Random(name)
    files = sorted(path for path in clean.rglob("*.*") if path.name != GUIDE_FILE)
    for index in range(3 * PACKS):
        file = rng.choice(files)
        edited = tmp_path / str(index) / file.relative_to(clean)
        edited.parent.mkdir(parents=True)
        edited.write_bytes(damaged(file, rng))
        try:
            game = meeplegym.load_game(name, content=tmp_path / str(index))
        except BadInput as error:
            assert "errors.pydantic.dev" not in str(error)
        else:
            print(f"content={game.rules.content.changes}")
            plays(game, index)
