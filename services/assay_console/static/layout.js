// The rail's width, the drawers that stand in for the side columns on a phone, and menus.

import { $ } from "./requests.js";

const NARROWEST = 300;
const narrow = matchMedia("(max-width: 60rem)");
const divider = $("divider");
let opener = null;

function resize(width) {
  $("workspace").style.setProperty("--rail", `${width}px`);
  // The style sheet has the last word on how wide it may be.
  const granted = Math.max($("rail").offsetWidth, NARROWEST);
  divider.ariaValueNow = granted;
  divider.ariaValueMax = innerWidth;
  return granted;
}

resize(localStorage.rail ?? divider.ariaValueNow);
divider.addEventListener("pointerdown", (event) => {
  event.preventDefault();
  divider.setPointerCapture(event.pointerId);
});
divider.addEventListener("pointermove", (event) => {
  if (divider.hasPointerCapture(event.pointerId)) localStorage.rail = resize(innerWidth - event.clientX);
});
divider.addEventListener("keydown", (event) => {
  const width = $("rail").offsetWidth;
  const wanted = { ArrowLeft: width + 20, ArrowRight: width - 20, Home: NARROWEST, End: innerWidth }[event.key];
  if (wanted) localStorage.rail = resize(wanted);
});

// Opens one drawer, or with none, closes any. What a drawer covers cannot be reached.
export function drawer(open) {
  if (!narrow.matches) open = null;
  if (open) opener = document.activeElement;
  for (const side of document.querySelectorAll(".drawer")) side.classList.toggle("open", side === open);
  for (const covered of document.querySelectorAll("main, .bar")) covered.inert = Boolean(open);
  (open?.querySelector("[data-close]") ?? opener)?.focus();
  if (!open) opener = null;
}

narrow.addEventListener("change", () => drawer(null));
document.addEventListener("click", ({ target }) => {
  const { open, focus } = target.closest("[data-open], [data-focus]")?.dataset ?? {};
  if (open) drawer($(open));
  if (focus) {
    drawer($(focus).closest(".drawer"));
    $(focus).focus();
  }
  if (target.closest("[data-close]") || target === $("workspace")) drawer(null);
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target) && !target.closest("a");
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  const menu = document.querySelector(".menu[open]");
  if (!menu) return drawer(null);
  menu.open = false;
  menu.querySelector("summary").focus();
});
