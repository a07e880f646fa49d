// The one editor, and the one panel under it.

import { drawer } from "./layout.js";
import { $, announce, connection, fill, get, post } from "./requests.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const editor = $("editor");
const statement = $("statement");
const draft = `statement:${connection}`;

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  if (chosen.id !== "charts-tab") return;
  fill($("charts"), $("run") ? get(`/runs/${$("run").dataset.id}/charts`) : $("no-charts").innerHTML);
}

for (const [at, tab] of tabs.entries()) {
  tab.addEventListener("click", () => select(tab));
  tab.addEventListener("keydown", (event) => {
    const next = tabs.at({ ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key] ?? at);
    if (next === tab) return;
    select(next);
    next.focus();
  });
}

// `source` is what was pressed in the rail, and stays marked while its rows are shown.
async function show(name, coming, source = null) {
  if (name === "results") {
    document.querySelector("[data-evidence][aria-current]")?.removeAttribute("aria-current");
    source?.setAttribute("aria-current", "true");
  }
  select($(`${name}-tab`));
  if (!(await fill($(name), coming))) return;
  $(name).querySelector("mark")?.scrollIntoView({ block: "nearest", inline: "center" });
  announce($(name).firstElementChild.innerText);
}

statement.value = sessionStorage[draft] ?? "";
statement.addEventListener("input", () => (sessionStorage[draft] = statement.value));
statement.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.elements.query?.click();
});
editor.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = { statement: statement.value };
  if (event.submitter.name === "query") show("results", post("/query", fields));
  else show("explain", post("/explain", { ...fields, analyze: event.submitter.name === "analyze" ? "yes" : "" }));
});

// Nothing of the agent's reaches the editor or the panel but by one of these.
document.addEventListener("click", ({ target }) => {
  const source = target.closest("[data-apply], [data-evidence], [data-charts]");
  if (!source) return;
  const action = source.dataset;
  drawer(null);
  if (action.apply) {
    statement.focus();
    statement.select();
    document.execCommand("insertText", false, JSON.parse(action.apply)); // unlike setting the value, it can be undone
  } else if (action.evidence) {
    show("results", get(`/runs/${$("run").dataset.id}/evidence/${encodeURIComponent(action.evidence)}`, { claim: action.claim ?? "" }), source);
    $("results").focus();
  } else {
    select($("charts-tab"));
    $("charts").focus();
  }
});
