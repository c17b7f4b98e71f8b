// The table: whose move it is, the pace of the others, and the order of requests.

import { byId, call, element, showError } from "./api.js";
import { closeMenu, showBoard } from "./board.js";
import { askForAdvice, follow, showCoach } from "./coach.js";
import { openSetup } from "./setup.js";

let state = null;
let queue = Promise.resolve();
let pending = 0;
let paused = sessionStorage.getItem("paused") === "true";
let timer = null;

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
      showError("error");
      await work();
    } catch (error) {
      showError("error", error.message);
      paused ||= Boolean(state?.waiting);
      if (error.stale) show(await call("state"));
    }
  });
}

const send = (name, fields = {}) => attempt(async () => show(await call(name, { version: state.version, ...fields })));

function act(id) {
  if (pending === 0) send("act", { action: id });
}

function schedule() {
  clearTimeout(timer);
  sessionStorage.setItem("paused", paused);
  byId("pause").textContent = paused ? "Resume" : "Pause";
  byId("step").disabled = !(paused && state?.waiting);
  const pace = Number(byId("pace").value);
  if (pending > 0 || paused || !state?.waiting || byId("setup").open) return;
  timer = setTimeout(() => send("advance", { burst: pace === 0 }), pace);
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
  Object.assign(byId("notes-on-rules"), { textContent: state.notes.join("\n"), hidden: state.notes.length === 0 });
  byId("picture").hidden = state.covered;
  byId("cover").hidden = !state.covered;
  byId("uncover").textContent = `I am seat ${state.viewer}: show my side`;
  showBoard(state, act);
  showCoach(state);
  byId("undo").disabled = !state.can_undo;
  byId("download").disabled = !state.can_save;
  byId("download").title = state.can_save ? "" : "A replay shows every hand, so it waits for the end of the game.";
  byId("log").replaceChildren(...state.log.map((line) => element("div", {}, line)));
  byId("log").scrollTop = byId("log").scrollHeight;
}

async function showRules() {
  const { rules, position } = await call("rules");
  byId("rules-text").innerHTML = rules; // the server has escaped its text
  byId("position-text").textContent = position;
  byId("rules").showModal();
}

function startGame(game) {
  return enqueue(async () => {
    show(await call("new", game));
    showError("error");
    paused = false;
  });
}

const watching = () => !state.players.includes("human");

byId("advice").onsubmit = (event) => {
  event.preventDefault();
  paused ||= watching() && !state.over;
  attempt(askForAdvice);
};
byId("stop").onclick = () => attempt(() => follow("cancel", {}));
byId("uncover").onclick = () => pending === 0 && send("uncover");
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
byId("show-rules").onclick = () => attempt(showRules);
byId("download").onclick = () => element("a", { href: "api/replay", download: "" }).click();
document.onclick = closeMenu;
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenu());
new ResizeObserver(() => (byId("log").scrollTop = byId("log").scrollHeight)).observe(byId("log"));

// The second click of a double click, or a key that is held, would land on whatever the first has put there.
function swallowRepeat(event) {
  const again = event.detail > 1 || (event.repeat && (event.key === "Enter" || event.key === " "));
  if (!again || !event.target.closest("#picture, #cover, #menu, #choices, #ranking")) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const kind of ["click", "keydown"]) document.addEventListener(kind, swallowRepeat, true);

export const refresh = () =>
  attempt(async () => {
    show(await call("state"));
    await follow();
  });

refresh();
