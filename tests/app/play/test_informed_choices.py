"""What the built-in games tell a person before and after a choice, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import meeplegym
from tests.app.play.browsing import click_move, shapes_of
from tests.app.play.tables import new_table, settled


def move_named(table, start):
    return next((move for move in table.legal() if move.name.startswith(start)), None)


def played_until(found, game, rules=None):
    """The first moment of the heuristic's games at which this holds."""
    for seed in range(20):
        table = settled(new_table(game, rules, seed=seed))
        player = meeplegym.make_agent("heuristic", table.model)
        while not (table.over or found(table)):
            table.act(player.act(table.view()).id)
            settled(table)
        if found(table):
            return table
    raise AssertionError(f"no game of {game} came to that")


def offered(page_at, start, game, rules=None):
    table = played_until(lambda table: move_named(table, start), game, rules)
    return page_at(table), move_named(table, start)


def detail_of(page, move):
    return page.locator(f'#choices button[value="{move.id}"] small')


def test_a_bank_fight_shows_its_stakes_and_then_its_loot(page_at):
    rules = {"bank": "crypt", "difficulty": "easy", "budget": 150}
    page, _ = offered(page_at, "", "CreatureBank", rules)
    stakes = re.search(r"A win pays (\d+) gold", page.text_content("#picture"))
    page_at(played_until(lambda table: table.status() == "You win.", "CreatureBank", rules))
    loot = re.search(r"Loot won: (\d+) gold", page.text_content("#picture"))
    assert 0 < int(stakes[1]) <= int(loot[1])


@pytest.mark.parametrize(
    ("game", "start", "words"),
    [
        ("IslandOfFire", "build city_hall", r"10 gold, 4 materials: .*income"),
        ("IslandOfFire", "recruit", r"\d+ gold.*attack"),
        ("IslandOfFire", "keep ", r"\w+ \w+"),
        ("HeroCaptains", "recruit", r"\d+ gold; level 1.*attack"),
    ],
)
def test_a_choice_gives_its_cost_and_effect(page_at, game, start, words):
    page, move = offered(page_at, start, game)
    expect(detail_of(page, move)).to_contain_text(re.compile(words, re.IGNORECASE))


def test_a_tiles_rotations_are_previewed_beside_labelled_counters(page_at):
    page, move = offered(page_at, "turn 0", "IslandOfFire")
    expect(page.locator("#picture text", has_text=re.compile(r"^turn \d$"))).not_to_have_count(0)
    assert shapes_of(page, move).bounding_box()["height"] > 100, "room for seven fields"
    expect(page.locator("#picture")).to_contain_text(re.compile(r"Movement \d+, experience \d+, morale"))


@pytest.mark.parametrize(
    ("game", "rules", "start", "words"),
    [
        ("Neoba", {}, "learn ", "Neoba learns"),
        ("Neoba", {}, "raise ", "Neoba raises"),
        ("IslandOfFire", {"combat": "play"}, "bench ", "bench"),
    ],
)
def test_the_log_tells_of_skills_stats_and_units_left_out(page_at, game, rules, start, words):
    page, move = offered(page_at, start, game, rules)
    lines = page.locator("#log div", has_text=words)
    before = lines.count()
    click_move(page, move)
    assert lines.count() == before + 1
