// Keeps the run in the rail up to date, and passes on pause, resume and cancel.

import { $, complain, get, post } from "./requests.js";

const ENDED = ["completed", "failed", "cancelled"];
const RETRY_MILLISECONDS = 2000;
let stop = () => {};

function setState(run, state) {
  const held = $("controls").contains(document.activeElement) && run.dataset.state !== state;
  const ended = ENDED.includes(state);
  run.dataset.state = state;
  run.toggleAttribute("data-ended", ended);
  $("follow").hidden = !ended;
  // The control that had the focus may just have gone.
  if (held) [...$("controls").querySelectorAll("button, summary")].find((each) => each.checkVisibility()).focus();
}

function receive(run, { line, state, parts = {} }) {
  const log = $("log");
  const live = !run.hasAttribute("data-ended");
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  $("timeline").insertAdjacentHTML("beforeend", line);
  if (!live) return;
  for (const [id, markup] of Object.entries(parts)) $(id).innerHTML = markup;
  if (state) setState(run, state);
  if (atEnd) log.scrollTop = log.scrollHeight;
}

// The browser reconnects by itself after a broken stream, but not after a refusal, such as a proxy's during a restart.
function listen(run, after) {
  const path = `/runs/${run.dataset.id}`;
  const source = new EventSource(`${path}/events?after=${after}`);
  let timer;
  stop = () => {
    source.close();
    clearTimeout(timer);
    $("offline").hidden = true;
  };
  source.onopen = () => ($("offline").hidden = true);
  source.onmessage = (message) => {
    const data = JSON.parse(message.data);
    after = message.lastEventId;
    receive(run, data);
    if (data.last) stop();
  };
  source.onerror = async () => {
    $("offline").hidden = false;
    if (source.readyState !== EventSource.CLOSED) return;
    const refusal = await get(`${path}/rail`).then(() => null, (error) => error);
    if (!run.isConnected) return;
    if (refusal?.status === 403 || refusal?.status === 404) {
      stop();
      complain($("problem"), refusal);
    } else timer = setTimeout(() => listen(run, after), RETRY_MILLISECONDS);
  };
}

export function follow() {
  stop();
  const run = $("run");
  const [check, label] = $("follow").children;
  Object.assign(check, { value: run.dataset.id, checked: true });
  label.textContent = `Follow up run #${run.dataset.number}`;
  setState(run, run.dataset.state);
  listen(run, 0);

  const controls = $("controls");
  controls.addEventListener("submit", (event) => {
    event.preventDefault();
    $("problem").replaceChildren();
    post(`/runs/${run.dataset.id}/control`, { action: event.submitter.value, note: controls.elements.note.value }).then(
      () => controls.reset(),
      (error) => complain($("problem"), error),
    );
  });
}
