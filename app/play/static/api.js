// Talking to the server, and building elements. Text is only ever set as text.

export const byId = (id) => document.getElementById(id);

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function showError(id, message) {
  Object.assign(byId(id), { textContent: message ?? "", hidden: !message });
}

export async function call(name, body) {
  const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${name}`, body && posting).catch(() => {
    throw new Error("The table does not answer. Is `meeplegym play` still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { stale: response.status === 409 });
  return answer;
}
