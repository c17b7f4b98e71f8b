"""Playing in Chromium as a person would."""

import meeplegym

# A point of the shape that a click would really reach, if there is one.
CLICKABLE_POINT = """(shape) => {
  const box = shape.getBoundingClientRect();
  for (const across of [0.5, 0.25, 0.75, 0.08, 0.92]) for (const down of [0.5, 0.25, 0.75, 0.08, 0.92]) {
    const point = [Math.round(box.x + box.width * across), Math.round(box.y + box.height * down)];
    if (document.elementsFromPoint(...point).includes(shape)) return point;
  }
}"""


def wait_for_turn(page):
    page.wait_for_selector('body[aria-busy="false"][data-waiting="false"]')


def sit_down(page, served):
    game = served.room.table.model
    meeplegym.make_agent("heuristic", game).load(game)  # so that the page never waits for the compiler
    page.goto(served.url)
    page.select_option("#pace", "0")
    wait_for_turn(page)


def shapes_of(page, move):
    return page.locator(f'#picture [data-actions~="{move.id}"]')


def click_move(page, move):
    """Plays it as a person would: on the picture if it is there, and else by its button. Gives which."""
    shapes, button = shapes_of(page, move), f'button[value="{move.id}"]'
    drawn = shapes.count() > 0
    if drawn:
        page.mouse.click(*shapes.first.evaluate(CLICKABLE_POINT))
        if page.locator("#menu").is_visible():
            page.locator("#menu").locator(button).click()
    else:
        page.locator("#buttons").locator(button).click()
    wait_for_turn(page)
    return "shape" if drawn else "button"


def play_by_clicking(page, table, choose, most_moves):
    ways = []
    while not table.over and len(ways) < most_moves:
        move, number = choose(table), table.playback.last + 1
        ways.append(click_move(page, move))
        assert table.playback.steps[number].action == move.id
    return ways


def refusals_are_expected(page):
    """The browser itself logs each."""
    assert page.faults and all("400" in fault for fault in page.faults)
    page.faults.clear()
