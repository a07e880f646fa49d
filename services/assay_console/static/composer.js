// The form that starts a run or a follow-up.

import { $, complain, fill, get, post } from "./requests.js";
import { follow } from "./run.js";

const form = $("composer");
const { objective, mode, workflow, parent, ask } = form.elements;
// Asking again after a lost answer gives the same run, not a second.
let request = null;

function offer() {
  const agent = mode.value === "agent";
  workflow.hidden = !agent;
  objective.required = !(agent && workflow.value === "checkup");
  objective.placeholder = objective.required ? "Ask a question" : "A checkup needs no question, and no model";
  fill($("modes"), agent ? get("/modes", { workflow: workflow.value }) : "");
}

offer();
form.addEventListener("input", ({ target }) => {
  request = null;
  if (target.name === "mode" || target === workflow) offer();
});
form.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-plan]")) return;
  mode.value = "planning";
  offer();
  objective.focus();
});
objective.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit(ask);
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  request ??= crypto.randomUUID();
  $("problem").replaceChildren();
  try {
    const follows = parent.checked && !$("follow").hidden ? parent.value : "";
    const fields = { objective: objective.value, mode: mode.value, workflow: workflow.value, parent: follows, request };
    $("thread").innerHTML = await post("/runs", fields);
    history.pushState(null, "", `/runs/${$("run").dataset.id}`);
    objective.value = "";
    request = null;
    follow();
  } catch (error) {
    complain($("problem"), error);
  } finally {
    form.ariaBusy = null;
  }
});
