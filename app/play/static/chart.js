// A review's chart: the chance to win after each choice, with its interval and the costliest choices.

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [280, 124, 38, 272, 8, 104];

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const pair of Object.entries(attributes)) made.setAttribute(...pair);
  made.append(...children);
  return made;
}

// `pick` is given the index of the choice that is clicked, or reached with an arrow key.
export function chart({ choices, costliest, count }, current, pick) {
  const pitch = (RIGHT - LEFT) / Math.max(count - 1, 1);
  const x = (index) => LEFT + index * pitch;
  const y = (chance) => BOTTOM - chance * (BOTTOM - TOP);
  const points = (height) => choices.map(({ played }, index) => `${x(index)},${y(height(played))}`);
  const upright = (index, y1, y2, style) => shape("line", { class: style, x1: x(index), x2: x(index), y1, y2 });
  const grid = [0, 0.5, 1].flatMap((chance) => [
    shape("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y(chance), y2: y(chance) }),
    shape("text", { x: LEFT - 4, y: y(chance) + 4, "text-anchor": "end" }, `${100 * chance}%`),
  ]);
  const costs = (costliest ?? []).flatMap(({ move, played, better }) => {
    const index = choices.findIndex((one) => one.move === move);
    const dot = shape("circle", { class: "cost", cx: x(index), cy: y(played.chance), r: 2.5 });
    return [upright(index, y(better.chance), y(played.chance), "cost"), dot];
  });
  const band = [...points((one) => one.interval[0]), ...points((one) => one.interval[1]).reverse()];
  const line = points((one) => one.chance);
  const drawn = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, tabindex: 0, role: "img", "aria-label": "The chance to win, choice by choice" },
    ...grid,
    shape("text", { x: LEFT, y: HEIGHT - 4 }, "choice 1"),
    shape("text", { x: RIGHT, y: HEIGHT - 4, "text-anchor": "end" }, String(count)),
    shape("polygon", { class: "band", points: band.join(" ") }),
    shape("polyline", { class: "chance", points: (line.length === 1 ? [...line, ...line] : line).join(" ") }),
    ...costs,
    ...(current === null ? [] : [upright(current, TOP, BOTTOM, "cursor")]),
  );
  const within = (index) => pick(Math.max(0, Math.min(choices.length - 1, index)));
  drawn.onclick = (event) => {
    const { left, width } = drawn.getBoundingClientRect();
    within(Math.round((((event.clientX - left) * WIDTH) / width - LEFT) / pitch));
  };
  drawn.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) within(current === null ? 0 : current + step);
  };
  return drawn;
}
