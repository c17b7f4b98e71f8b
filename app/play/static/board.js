// The picture and the moves on offer. It knows no game: shapes name their actions, and other moves are buttons.

import { byId, element } from "./api.js";

const MOST_IN_A_TIP = 6;
let legal = [];
let play = null;

const actionsOf = (shape) => shape.dataset.actions.split(" ").map(Number);
const spots = () => [...byId("picture").querySelectorAll("[data-actions]")];
const spotsAt = (event) => document.elementsFromPoint(event.clientX, event.clientY).filter((one) => one.dataset.actions);
const movesOn = (shapes) => legal.filter(({ id }) => shapes.some((shape) => actionsOf(shape).includes(id)));

const spoken = (text) => text.replaceAll("_", " ");

export const nameOf = (move) => spoken(move.name);
export const detailOf = (move) => (move.detail ? [element("small", {}, spoken(move.detail))] : []);

// Gives the class to the move's shapes and buttons, and to nothing else.
export function mark(className, id) {
  for (const spot of spots()) spot.classList.toggle(className, actionsOf(spot).includes(id));
  for (const button of byId("choices").querySelectorAll("button")) {
    button.classList.toggle(className, button.value === String(id));
  }
}

export function moveButton(move, ...figures) {
  const handlers = {
    onclick: () => play(move.id),
    onpointerenter: () => mark("pointed", move.id),
    onpointerleave: () => mark("pointed"),
  };
  const label = [...figures, element("span", {}, nameOf(move)), ...detailOf(move)];
  return element("button", { className: "move", value: move.id, ...handlers }, ...label);
}

// Beside the point, on whichever side has room.
function float(box, x, y) {
  box.hidden = false;
  const place = (at, size, room) => `${Math.max(0, at + size + 20 > room ? at - size - 12 : at + 12)}px`;
  box.style.left = place(x, box.offsetWidth, innerWidth);
  box.style.top = place(y, box.offsetHeight, innerHeight);
}

export function closeMenu() {
  byId("menu").hidden = byId("tip").hidden = true;
}

function choose(shapes, x, y) {
  const moves = movesOn(shapes);
  closeMenu();
  if (moves.length === 1) return play(moves[0].id);
  byId("menu").replaceChildren(...moves.map((move) => moveButton(move)));
  float(byId("menu"), x, y);
  byId("menu").firstChild.focus();
}

function explain(shapes, about, x, y) {
  if (!byId("menu").hidden) return;
  const moves = movesOn(shapes);
  const lines = moves.slice(0, MOST_IN_A_TIP).map((move) => element("div", {}, element("b", {}, nameOf(move)), ...detailOf(move)));
  if (moves.length > MOST_IN_A_TIP) lines.push(element("div", {}, `and ${moves.length - MOST_IN_A_TIP} more`));
  byId("tip").replaceChildren(...lines, ...(about ? [element("small", { className: "note" }, about)] : []));
  float(byId("tip"), x, y);
}

function wire(spot) {
  const about = spot.textContent;
  const corner = () => [spot.getBoundingClientRect().right, spot.getBoundingClientRect().top];
  spot.replaceChildren(); // the browser would show its <title> late, and on top of our own tip
  Object.assign(spot, { tabIndex: 0, role: "button", ariaLabel: movesOn([spot]).map(nameOf).join(", or ") });
  spot.onpointermove = (event) => explain([spot, ...spotsAt(event)], about, event.clientX, event.clientY);
  spot.onpointerleave = () => (byId("tip").hidden = true);
  spot.addEventListener("keyup", (event) => event.key === "Tab" && explain([spot], about, ...corner()));
  spot.onclick = (event) => {
    event.stopPropagation();
    choose([spot, ...spotsAt(event)], event.clientX, event.clientY);
  };
  spot.onkeydown = (event) => {
    byId("tip").hidden = true;
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose([spot], ...corner());
  };
}

// A `past` position takes no clicks, and outlines only the moves that are marked.
export function showPicture(picture, past = false) {
  byId("picture").innerHTML = picture; // the server has escaped its text
  byId("picture").classList.toggle("past", past);
  closeMenu();
}

export function showBoard(state, act) {
  [legal, play] = [state.legal, act];
  showPicture(state.picture);
  spots().forEach(wire);
  const drawn = new Set(spots().flatMap(actionsOf));
  const buttons = (onBoard) => legal.filter(({ id }) => drawn.has(id) === onBoard).map((move) => moveButton(move));
  byId("buttons").replaceChildren(...buttons(false));
  byId("moves").replaceChildren(...buttons(true));
  byId("how").hidden = drawn.size === 0;
  byId("choices").scrollTop = 0;
}
