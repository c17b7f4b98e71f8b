"""Playing in Chromium as a person would."""

import meeplegym

PATIENCE_MS = 60_000
# A point of the first shape that a click would really reach. Null if there is no shape.
CLICKABLE_POINT = """([shape]) => {
  if (!shape) return null;
  const box = shape.getBoundingClientRect();
  for (const across of [0.5, 0.25, 0.75, 0.08, 0.92]) for (const down of [0.5, 0.25, 0.75, 0.08, 0.92]) {
    const point = [Math.round(box.x + box.width * across), Math.round(box.y + box.height * down)];
    if (document.elementsFromPoint(...point).includes(shape)) return point;
  }
  throw new Error("no click would reach the shape");
}"""
# Playwright's own waits poll, and sleep for up to half a second between looks.
TURN = """(patience) => new Promise((done, fail) => {
  const check = () => document.body.matches('[aria-busy="false"][data-waiting="false"]') && done();
  new MutationObserver(check).observe(document.body, { attributes: true });
  setTimeout(() => fail(new Error("the turn never came")), patience);
  check();
})"""


def wait_for_turn(page):
    page.evaluate(TURN, PATIENCE_MS)


def load_rules(served):
    """So that the page never waits for the compiler."""
    game = served.room.table.model
    meeplegym.make_agent("heuristic", game).load(game)


def sit_down(page, served):
    load_rules(served)
    page.goto(served.url)
    page.select_option("#pace", "0")
    wait_for_turn(page)


def refresh(page, served):
    load_rules(served)
    page.evaluate("import('./table.js').then((table) => table.refresh())")
    wait_for_turn(page)


def shapes_of(page, move):
    return page.locator(f'#picture [data-actions~="{move.id}"]')


def point_of(page, move):
    return shapes_of(page, move).evaluate_all(CLICKABLE_POINT)


def click_move(page, move):
    """Plays it as a person would: on the picture if it is there, and else by its button. Gives which."""
    point, button = point_of(page, move), f'button[value="{move.id}"]'
    if point:
        page.mouse.click(*point)
        if page.locator("#menu").is_visible():
            page.locator("#menu").locator(button).click()
    else:
        page.locator("#buttons").locator(button).click()
    wait_for_turn(page)
    return "shape" if point else "button"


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
