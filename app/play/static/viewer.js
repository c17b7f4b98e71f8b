// The replay viewer, which is copied into each page that `meeplegym replay` writes.

const byId = (id) => document.getElementById(id);
const { opening, elements, frames: shots, fps } = JSON.parse(byId("replay").textContent);
const last = shots.length - 1;
let current = 0;
let timer = null;

const entries = shots.map((shot, index) => {
  const entry = Object.assign(document.createElement("div"), { onclick: () => jump(index) });
  for (const line of shot.log.split("\n").filter(Boolean)) {
    const className = /^ {8}/.test(line) ? "event" : "move";
    entry.append(Object.assign(document.createElement("p"), { className, textContent: line.trim() }));
  }
  return byId("log").appendChild(entry);
});

function showNotes(notes) {
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const parts = notes.flatMap((note) => {
    const pairs = Object.entries(note);
    const texts = pairs.filter(([, value]) => typeof value === "string").map(([name, text]) => {
      const box = Object.assign(element("details", ""), { open: name !== "prompt" });
      box.append(element("summary", name), element("pre", text));
      return box;
    });
    const counts = pairs.filter(([, value]) => typeof value !== "string").map((pair) => pair.join(" "));
    return [...texts, element("p", counts.join(", "))];
  });
  byId("notes").replaceChildren(...parts);
}

function show(index) {
  current = Math.max(0, Math.min(last, index));
  byId("picture").innerHTML = `${opening}${shots[current].elements.map((number) => elements[number]).join("")}</svg>`;
  byId("move").textContent = `move ${shots[current].move}`;
  showNotes(shots[current].notes);
  byId("scrub").value = current;
  entries.forEach((entry, at) => (entry.className = at === current ? "current" : at > current ? "later" : ""));
  byId("log").scrollTop = entries[current].offsetTop - byId("log").clientHeight / 2;
  if (current === last) stop();
}

function stop() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function jump(index) {
  stop();
  show(index);
}

function toggle() {
  if (timer !== null) return stop();
  if (current === last) show(0);
  timer = setInterval(() => show(current + 1), 1000 / fps);
  byId("play").textContent = "Pause";
}

const keys = {
  ArrowLeft: () => jump(current - 1),
  ArrowRight: () => jump(current + 1),
  Home: () => jump(0),
  End: () => jump(last),
  " ": toggle,
};
document.onkeydown = (event) => {
  if (!(event.key in keys) || event.altKey || event.metaKey || (event.key === " " && event.target.matches("button, summary"))) return;
  event.preventDefault();
  keys[event.key]();
};
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("play").onclick = toggle;
byId("notes-section").hidden = !shots.some((shot) => shot.notes.length);
byId("scrub").max = last;
byId("scrub").oninput = () => jump(Number(byId("scrub").value));
show(0);
