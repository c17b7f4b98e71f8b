"""What a newcomer needs of the page, in Chromium."""

import html
import re

import pytest
from playwright.sync_api import expect

from meeplegym.envs.runtime.registry import BUILT_IN, load_model
from meeplegym.play.markup import rules_html
from tests.app.play.browsing import click_move, point_of, refusals_are_expected, shapes_of, sit_down, wait_for_turn
from tests.app.play.tables import new_table, serving, settled


def slow_double_click(page, x, y):
    """The first click has been answered by the time of the second, as on any quick computer."""
    page.mouse.click(x, y)
    wait_for_turn(page)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    wait_for_turn(page)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_double_click_on_a_shape_is_one_move(page):
    table = new_table("ConnectFour", opponents=["human"])
    with serving(table) as served:
        sit_down(page, served)
        column = middle(shapes_of(page, table.legal()[3]))
        slow_double_click(page, *column)
        assert table.playback.last == 1
        page.mouse.click(*column)
        wait_for_turn(page)
        assert table.playback.last == 2


def test_a_double_click_on_stop_placing_does_not_end_neobas_turn(page):
    table = settled(new_table("Neoba"))
    while "use deep_learnins" not in [move.name for move in table.legal()]:  # the first levels come before a turn
        table.act(table.legal()[0].id)
        settled(table)
    table.act("use deep_learnins")
    [stop] = [move for move in settled(table).legal() if move.name == "stop placing"]
    with serving(table) as served:
        sit_down(page, served)
        made = len(table._decisions)
        slow_double_click(page, *point_of(page, stop))
        assert table._decisions[made:] == [(0, stop.id)]


def test_a_move_on_the_board_explains_itself_before_the_click(page):
    table = settled(new_table("CreatureBank", seed=3))
    while not any(move.kind == "attack" for move in table.legal()):
        table.act(table.legal()[0].id)
        settled(table)
    attack = next(move for move in table.legal() if move.kind == "attack")
    with serving(table) as served:
        sit_down(page, served)
        page.mouse.move(*point_of(page, attack))
        expect(page.locator("#tip")).to_be_visible()
        expect(page.locator("#tip")).to_contain_text(f"{attack.name}{attack.detail}")
        page.mouse.move(0, 0)
        expect(page.locator("#tip")).to_be_hidden()


def test_the_screen_is_covered_between_people_with_secret_hands(page):
    table = new_table("LoreBattle", opponents=["human"])
    with serving(table) as served:
        sit_down(page, served)
        for _ in range(2):
            seat = table.viewer
            expect(page.locator("#status")).to_have_text(f"Pass the screen to seat {seat}.")
            page.reload()
            expect(page.locator("#cover")).to_be_visible()
            expect(page.locator("#picture *, #choices button")).to_have_count(0)
            public = page.locator("#log div").all_text_contents()
            page.click("#uncover")
            expect(page.locator("#picture svg")).to_be_visible()
            wait_for_turn(page)
            assert set(public) < set(page.locator("#log div").all_text_contents()), "its own draws come only now"
            while table.viewer == seat:
                click_move(page, table.legal()[0])


def test_start_takes_the_first_click_after_a_rule_is_corrected(page):
    with serving(new_table("Pig")) as served:
        sit_down(page, served)
        page.click("#new")
        page.locator('[name="goal"]').press_sequentially("0")
        page.keyboard.press("Tab")
        expect(page.locator("#setup-error")).to_contain_text("goal")
        page.fill('[name="goal"]', "20")
        page.mouse.move(*middle(page.locator("#start")))
        page.mouse.down()  # leaving the field has the rules checked, and the error goes while the button is down
        expect(page.locator("#setup-error")).to_be_hidden()
        page.mouse.up()
        expect(page.locator("#setup")).to_be_hidden()
        assert served.room.table.model.rules.goal == 20
        expect(page.locator("#notes-on-rules")).to_have_text("Played with goal=20.")
    refusals_are_expected(page)


def test_a_reload_keeps_pause(page):
    table = new_table("ConnectFour", opponents=["random"])
    with serving(table) as served:
        sit_down(page, served)
        page.click("#pause")
        page.locator("#moves button").first.click()
        expect(page.locator("#step")).to_be_enabled()
        page.reload()
        expect(page.locator("#step")).to_be_enabled()
        expect(page.locator("#pause")).to_have_text("Resume")
        assert table.playback.last == 1
        page.click("#pause")
        wait_for_turn(page)
        assert table.playback.last == 2


def test_fields_with_a_fixed_set_of_values_are_menus(page):
    with serving(new_table("CreatureBank", {"difficulty": "hard"})) as served:
        sit_down(page, served)
        page.click("#new")
        expect(page.locator('select[name="bank"] option')).to_have_count(1 + 12)
        expect(page.locator('select[name="difficulty"]')).to_have_value("hard")
        expect(page.locator('select[name="board"] option')).to_have_text(["naval", "regular"])
        page.select_option('[name="bank"]', "crypt")
        page.select_option('[name="difficulty"]', label="normal")
        page.click("#start")
        expect(page.locator("#setup")).to_be_hidden()
        rules = served.room.table.model.rules
        assert (rules.bank, rules.difficulty) == ("crypt", "normal")
        page.click("#new")
        page.select_option("#game", "HeroCaptains")
        expect(page.locator('select[name="hero_captains"] option')).to_have_text(["true", "false"])


def test_the_table_says_when_a_policy_plays_away_from_its_training(page):
    with serving(new_table("CreatureBank", {"stall_rounds": 3}, agent="ppo")) as served:
        page.goto(served.url)
        page.click("#pause")
        away = "ppo plays away from its training, which had stall_rounds=5"
        expect(page.locator("#notes-on-rules")).to_contain_text(away)
        page.wait_for_selector('body[aria-busy="false"]')


def test_the_rules_are_shown_with_headings_and_lists(page):
    with serving(new_table("LoreBattle")) as served:
        sit_down(page, served)
        page.click("#show-rules")
        expect(page.locator("#rules-text h2", has_text="Winning")).to_be_visible()
        expect(page.locator("#rules-text ol li").first).to_contain_text(re.compile("^Play a command card"))
        assert page.evaluate("document.querySelector('#rules .scrolls').scrollTop") == 0


@pytest.mark.parametrize("game", BUILT_IN)
def test_no_markup_is_left_in_a_games_rules_and_no_word_is_lost(game):
    text = load_model(game).rules_text()
    shown = html.unescape(re.sub(r"<[^>]*>", "", rules_html(text)))
    assert not re.search(r"^(#|- |\|)|\*\*|`", shown, re.MULTILINE)
    assert re.findall("[a-z]+", shown.lower()) == re.findall("[a-z]+", text.lower())


def test_indented_lines_in_the_rules_are_a_list():
    shown = rules_html("Cards:\n  Rally: act again.\n  Tribute: gain gold.\nPlay one a turn.").replace("\n", "")
    assert (
        shown == "<p>Cards:</p><ul><li>Rally: act again.</li><li>Tribute: gain gold.</li></ul><p>Play one a turn.</p>"
    )


def test_a_users_words_in_the_rules_stay_text():
    shown = rules_html("<script>x()</script> [a](http://a.example) ![b](http://b.example/b.png) <http://c.example>")
    assert re.findall(r"<\w+", shown) == ["<p"]
