// Hints, and the review of a finished game. The server works on them apart from the table, and this asks how far it is.

import { byId, call, element, showError } from "./api.js";
import { detailOf, mark, moveButton, nameOf, showPicture } from "./board.js";
import { chart } from "./chart.js";

const POLL_MS = 200;
let state = null;
let review = null;
let current = null; // the index of the reviewed choice that is on the board
let asked = 0; // only the answer to the latest question counts
let timer = null;

const points = (share) => Math.round(100 * share);
const caption = (text) => Object.assign(byId("caption"), { textContent: text, hidden: !text });

function figure({ chance, interval, rating }) {
  const made = (text) => [element("span", { className: "figure" }, text)];
  if (interval) return made(`${points(chance)}% (${interval.map(points).join(" to ")})`);
  return typeof rating === "number" ? made(`rated ${Number(rating.toPrecision(4))}`) : [];
}

function showHint({ caption: text, moves }) {
  const rows = moves.map((move) => Object.assign(moveButton(move, ...figure(move)), { disabled: !state.legal.length }));
  rows[0].classList.add("better");
  caption(text);
  byId("ranking").replaceChildren(...rows);
  mark("better", moves[0].id);
}

function costlyButton(choice) {
  const index = review.choices.findIndex(({ move }) => move === choice.move);
  const lost = points(choice.cost);
  return element(
    "button",
    { className: "move", ariaCurrent: index === current, onclick: () => jump(index) },
    element("span", { className: "figure" }, lost > 1 ? `${lost} points` : lost ? "1 point" : "under 1 point"),
    `${index + 1}. ${nameOf(choice.played)}`,
    element("small", {}, `${choice.clear ? "Better" : "Perhaps better"}: ${nameOf(choice.better)}`),
  );
}

function showReview() {
  const { choices, costliest, agent, seat, count } = review;
  if (count === 0) return caption(`Seat ${seat} had no choice to make.`);
  const focused = byId("chart").contains(document.activeElement);
  caption(`Seat ${seat}'s chance to win after each choice, if ${agent} had played on. Best play does at least as well. Click to go there.`);
  byId("chart").replaceChildren(chart(review, current, jump));
  byId("chart").hidden = false;
  if (focused) byId("chart").firstChild.focus();
  const none = element("p", { className: "note" }, "No choice was found to cost anything.");
  const rows = costliest?.length ? [element("h2", {}, "The costliest choices"), ...costliest.map(costlyButton)] : [none];
  byId("costliest").replaceChildren(...(costliest ? rows : []));
  const { played, better, cost } = choices[current] ?? {};
  const row = (move, style, label) =>
    element("div", { className: `move ${style}` }, ...figure(move), `${label}: ${nameOf(move)}`, ...detailOf(move));
  const other = cost > 0 ? [row(better, "better", "Advised")] : [];
  byId("compared").replaceChildren(...(played ? [row(played, "played", `Choice ${current + 1}`), ...other] : []));
}

async function jump(index) {
  const [{ move, played, better, cost }, shown] = [review.choices[index], state];
  current = index;
  showReview();
  try {
    const { picture } = await call("look", { version: state.version, move });
    if (shown !== state || current !== index) return;
    showPicture(picture, true);
    mark("played", played.id);
    mark("better", cost > 0 ? better.id : null);
    byId("leave-review").hidden = false;
  } catch (error) {
    showError("error", error.message);
  }
}

function clear() {
  clearTimeout(timer);
  asked++;
  if (current !== null) showPicture(state.picture);
  review = current = null;
  caption("");
  mark("better");
  for (const id of ["ranking", "compared", "costliest"]) byId(id).replaceChildren();
  byId("chart").hidden = byId("working").hidden = byId("leave-review").hidden = true;
}

export async function follow(name = "job", body = undefined) {
  clearTimeout(timer);
  const question = ++asked;
  const { version, job } = await call(name, body);
  if (question !== asked) return;
  const ours = job && version === state.version;
  byId("working").hidden = !(ours && job.running);
  if (!ours) return;
  if (job.progress > 0) byId("progress").value = job.progress;
  else byId("progress").removeAttribute("value"); // an agent may first have to be compiled
  if (job.error) showError("error", job.error);
  if (job.result && job.kind === "hint") showHint(job.result);
  if (job.result && job.kind === "review" && JSON.stringify(job.result) !== JSON.stringify(review)) {
    review = job.result;
    showReview();
  }
  if (job.running) timer = setTimeout(() => follow().catch((error) => showError("error", error.message)), POLL_MS);
}

export function askForAdvice() {
  clear();
  const asking = { version: state.version, agent: byId("adviser").value.trim() };
  return state.over ? follow("review", { ...asking, seat: Number(byId("reviewed").value) }) : follow("hint", asking);
}

export function showCoach(next) {
  [state, current] = [next, null];
  clear();
  Object.assign(byId("ask"), { textContent: state.over ? "Review" : "Hint", disabled: !(state.over || state.can_hint) });
  byId("adviser").placeholder = state.over ? "by heuristic" : "from the strongest agent";
  byId("coach").classList.toggle("reviewing", state.over);
  byId("reviewed").hidden = !state.over || state.players.length === 1;
  byId("reviewed").replaceChildren(...state.players.map((_, seat) => new Option(`seat ${seat}`, seat)));
  byId("reviewed").value = state.viewer;
}

byId("leave-review").onclick = () => {
  current = null;
  showPicture(state.picture);
  showReview();
  byId("leave-review").hidden = true;
};
