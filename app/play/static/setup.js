// The "New game" dialog. Its fields come from the game's own parameters.

import { byId, call, element, showError } from "./api.js";

let asked = 0; // only the answer to the latest question counts
let described = null; // settles once the seats agree with the rules typed

const field = (label, input, note = "") =>
  element("label", { className: "field" }, label, input, element("small", {}, note));
const inputsOf = (id) => [...byId(id).querySelectorAll("input, select")];
const typed = (input) => input.value.trim() || input.placeholder;

function choice() {
  const changed = inputsOf("parameters").filter((input) => input.value.trim());
  return { game: byId("game").value, rules: Object.fromEntries(changed.map((input) => [input.name, input.value])) };
}

function showParameters(parameters, values) {
  const fields = parameters.map(({ name, default: usual, allowed, description, choices }) => {
    const value = name in values && values[name] !== usual ? values[name] || "null" : "";
    const onchange = () => (described = describe(name === "preset" ? choice().rules : undefined)); // it changes the defaults
    if (choices.length === 0) {
      const input = element("input", { name, value, placeholder: usual, autocomplete: "off", onchange });
      return field(name, input, `${description} (${allowed})`);
    }
    const others = [...new Set([...choices, value])].filter((one) => one && one !== usual).map((one) => new Option(one, one));
    const menu = element("select", { name, onchange }, new Option(usual || "(not set)", ""), ...others);
    return field(name, Object.assign(menu, { value }), description);
  });
  byId("parameters").replaceChildren(...(fields.length ? fields : ["This game has no parameters."]));
}

function showSeats(players, seat, opponents) {
  const seats = Array.from({ length: players }, (_, index) => new Option(index, index));
  byId("seat").replaceChildren(...seats, new Option("drawn by lot", ""));
  byId("seat").value = seat < players ? seat : 0;
  const fields = seats.slice(1).map((_, index) => {
    const value = opponents[index] === "heuristic" ? "" : (opponents[index] ?? "");
    const input = element("input", { value, placeholder: "heuristic", autocomplete: "off" });
    input.setAttribute("list", "seated");
    return field(players > 2 ? `Other seat ${index + 1}` : "Other seat", input, 'An agent, or "human" to share the screen.');
  });
  byId("opponents").replaceChildren(...fields);
}

// With `rules`, the form is built afresh. Without, only the seats follow what has been typed.
async function describe(rules, seat = byId("seat").value, opponents = inputsOf("opponents").map(typed)) {
  const question = ++asked;
  if (rules) byId("start").disabled = true;
  try {
    const answer = await call("describe", rules ? { game: byId("game").value, rules: stated(rules) } : choice());
    if (question !== asked) return;
    byId("summary").textContent = answer.summary;
    if (rules) showParameters(answer.parameters, rules);
    if (rules || answer.players !== inputsOf("opponents").length + 1) showSeats(answer.players, seat, opponents);
    showError("setup-error");
  } catch (error) {
    if (question === asked) showError("setup-error", error.message);
  }
  if (rules) byId("start").disabled = false;
}

const stated = (rules) => Object.fromEntries(Object.entries(rules).filter(([, value]) => value));

export async function openSetup(state, start) {
  byId("game").replaceChildren(...state.games.map((name) => new Option(name)));
  byId("game").value = state.game;
  byId("game").onchange = () => describe({});
  byId("seated").replaceChildren(...["human", ...state.agents].map((name) => new Option(name)));
  byId("agent").value = state.players[state.seat] === "human" ? "" : state.players[state.seat];
  byId("cancel").onclick = () => byId("setup").close();
  byId("setup-form").onsubmit = async (event) => {
    event.preventDefault();
    Object.assign(byId("start"), { disabled: true, textContent: "Setting up…" });
    await described;
    const seat = byId("seat").value === "" ? null : Number(byId("seat").value);
    const players = { seat, agent: typed(byId("agent")), opponents: inputsOf("opponents").map(typed) };
    try {
      await start({ ...choice(), ...players, seed: byId("seed").value.trim() || null });
      byId("setup").close();
    } catch (error) {
      showError("setup-error", error.message);
    }
    Object.assign(byId("start"), { disabled: false, textContent: "Start" });
  };
  await describe(state.rules, state.seat, state.players.filter((_, seat) => seat !== state.seat));
  byId("setup").showModal();
}
