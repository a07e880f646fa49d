// Starts the workspace.

import "./composer.js";
import { drawer } from "./layout.js";
import "./panel.js";
import { $, fill, get } from "./requests.js";
import { follow } from "./run.js";

const TYPING_MILLISECONDS = 300;
const browse = () => fill($("entities"), get("/schema", { search: $("search").value }));
let typing;

$("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(browse, TYPING_MILLISECONDS);
});
browse();

if ($("run")) {
  follow();
  drawer($("rail"));
}
// The address says which run is shown, so going back is loading that address.
addEventListener("popstate", () => location.reload());
