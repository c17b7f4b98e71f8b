// The table. It knows no game: the picture's shapes name their actions, and the other moves are buttons.

import { byId, call, element, showError } from "./api.js";
import { openSetup } from "./setup.js";

let state = null;
let queue = Promise.resolve();
let pending = 0;
let paused = false;
let timer = null;

const actionsOf = (shape) => shape.dataset.actions.split(" ").map(Number);
const spots = () => [...byId("picture").querySelectorAll("[data-actions]")];
const movesWith = (ids) => state.legal.filter((move) => ids.includes(move.id));

// Requests go one at a time, so that each sees the position that the one before it left.
function enqueue(work) {
  clearTimeout(timer);
  pending++;
  document.body.ariaBusy = "true";
  const done = queue.then(work);
  queue = done.catch(() => {}).then(() => {
    if (--pending > 0) return;
    document.body.ariaBusy = "false";
    schedule();
  });
  return done;
}

function attempt(work) {
  return enqueue(async () => {
    try {
      await work();
      showError("error");
    } catch (error) {
      showError("error", error.message);
      paused ||= Boolean(state?.waiting);
      if (error.stale) show(await call("state"));
    }
  });
}

const send = (name, fields = {}) => attempt(async () => show(await call(name, { version: state.version, ...fields })));

function act(id) {
  if (pending === 0) send("act", { action: id }); // a double click is one move
}

function schedule() {
  clearTimeout(timer);
  byId("pause").textContent = paused ? "Resume" : "Pause";
  byId("step").disabled = !(paused && state?.waiting);
  const pace = Number(byId("pace").value);
  if (pending > 0 || paused || !state?.waiting || byId("setup").open) return;
  timer = setTimeout(() => send("advance", { burst: pace === 0 }), pace);
}

function point(id) {
  for (const spot of spots()) spot.classList.toggle("pointed", actionsOf(spot).includes(id));
}

function moveButton(move, ...label) {
  const handlers = { onclick: () => act(move.id), onpointerenter: () => point(move.id), onpointerleave: () => point() };
  return element("button", handlers, ...(label.length ? label : [move.name]));
}

function choose(shapes, x, y) {
  const moves = movesWith(shapes.flatMap(actionsOf));
  if (moves.length === 1) return act(moves[0].id);
  const menu = byId("menu");
  menu.replaceChildren(...moves.map((move) => moveButton(move)));
  menu.hidden = false;
  menu.style.left = `${Math.max(0, Math.min(x, innerWidth - menu.offsetWidth - 8))}px`;
  menu.style.top = `${Math.max(0, Math.min(y, innerHeight - menu.offsetHeight - 8))}px`;
  menu.firstChild.focus();
}

function wire(spot) {
  const names = movesWith(actionsOf(spot)).map((move) => move.name);
  const title = spot.firstChild ?? spot.appendChild(document.createElementNS(spot.namespaceURI, "title"));
  title.textContent = [...names.map((name) => `▸ ${name}`), title.textContent].join("\n").trim();
  Object.assign(spot, { tabIndex: 0, role: "button", ariaLabel: names.join(", or ") });
  spot.onclick = (event) => {
    event.stopPropagation();
    byId("menu").hidden = true;
    const under = document.elementsFromPoint(event.clientX, event.clientY).filter((shape) => shape.dataset.actions);
    choose([spot, ...under], event.clientX, event.clientY);
  };
  spot.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    const { right, top } = spot.getBoundingClientRect();
    choose([spot], right, top);
  };
}

function show(next) {
  if (!state || String(next.agents) !== String(state.agents)) {
    byId("agents").replaceChildren(...next.agents.map((name) => new Option(name)));
  }
  state = next;
  document.title = `${state.game} - meeplegym`;
  document.body.dataset.waiting = state.waiting;
  byId("title").textContent = state.game;
  const seats = state.players.map((name, seat) => `seat ${seat}: ${name}${seat === state.viewer ? " (shown)" : ""}`);
  byId("players").textContent = seats.join(" · ");
  byId("status").textContent = state.status;
  byId("picture").innerHTML = state.picture; // the server has escaped its text
  spots().forEach(wire);
  const drawn = new Set(spots().flatMap(actionsOf));
  byId("buttons").replaceChildren(...state.legal.filter(({ id }) => !drawn.has(id)).map((move) => moveButton(move)));
  byId("moves").replaceChildren(...state.legal.map((move) => moveButton(move)));
  byId("how").hidden = byId("every-move").hidden = drawn.size === 0;
  byId("menu").hidden = true;
  byId("ranking").replaceChildren();
  byId("ask").disabled = !state.can_hint;
  byId("undo").disabled = !state.can_undo;
  byId("download").disabled = !state.can_save;
  byId("download").title = state.can_save ? "" : "A replay shows every hand, so it waits for the end of the game.";
  byId("log").replaceChildren(...state.log.map((line) => element("div", {}, line)));
  byId("log").scrollTop = byId("log").scrollHeight;
  byId("rules-text").textContent = state.rules_text;
  byId("position-text").textContent = state.text;
}

async function askForHint() {
  const agent = byId("adviser").value.trim() || byId("adviser").placeholder;
  const { ranking } = await call("hint", { version: state.version, agent });
  const rows = ranking.map((move, place) => {
    const value = move.value === null ? "" : String(Number(move.value.toPrecision(4)));
    const row = moveButton(move, element("span", {}, `${place + 1}. ${move.name}`), element("span", {}, value));
    return Object.assign(row, { disabled: state.legal.length === 0 });
  });
  byId("ranking").replaceChildren(...rows);
  byId("log").scrollTop = byId("log").scrollHeight; // the ranking has taken some of its room
  point(ranking[0].id);
}

function startGame(game) {
  return enqueue(async () => {
    show(await call("new", game));
    showError("error");
    paused = false;
  });
}

const watching = () => !state.players.includes("human");

byId("hint").onsubmit = (event) => {
  event.preventDefault();
  paused ||= watching();
  attempt(askForHint);
};
byId("undo").onclick = () => {
  paused ||= watching();
  send("undo");
};
byId("pause").onclick = () => {
  paused = !paused;
  schedule();
};
byId("step").onclick = () => pending === 0 && send("advance");
byId("pace").value = localStorage.getItem("pace") ?? byId("pace").value;
byId("pace").onchange = () => {
  localStorage.setItem("pace", byId("pace").value);
  schedule();
};
byId("new").onclick = () => attempt(() => openSetup(state, startGame));
byId("setup").onclose = schedule;
byId("show-rules").onclick = () => byId("rules").showModal();
byId("download").onclick = () => element("a", { href: "api/replay", download: "" }).click();
document.onclick = () => (byId("menu").hidden = true);
document.onkeydown = (event) => {
  if (event.key === "Escape") byId("menu").hidden = true;
};
attempt(async () => show(await call("state")));
