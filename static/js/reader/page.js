// Turns pages by arrow key, or by a tap near either edge.
import { advance, chapter, goTo, offset, remaining, screenful, travelled } from "./flow.js";
import { cancelSave } from "./place.js";
import "./notes.js";

const EDGE = 0.22;
const rightwards = document.querySelector("footer").dir === "rtl" ? -1 : 1;
const openPanel = () => document.querySelector(":popover-open");

function turn(step) {
  const overlap = 1.5 * parseFloat(getComputedStyle(chapter).lineHeight);
  if ((step > 0 ? remaining() : travelled()) > 2) return advance(step * (screenful() - overlap));
  const link = document.querySelector(`footer [rel=${step > 0 ? "next" : "prev"}]`);
  if (link) {
    cancelSave();
    location.assign(link.href + (step > 0 ? "" : "#end"));
  } else if (step > 0) {
    document.querySelector("footer button").focus();
  }
}

document.addEventListener("keydown", (event) => {
  const step = { ArrowRight: rightwards, ArrowLeft: -rightwards }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || openPanel()) return;
  event.preventDefault();
  turn(step);
});

// The tap that closes a panel, or ends a selection, turns no page.
let wasBusy = false;
chapter.addEventListener("pointerdown", () => (wasBusy = openPanel() || !getSelection().isCollapsed));
chapter.addEventListener("click", (event) => {
  if (wasBusy || event.target.closest("a[href]") || !getSelection().isCollapsed) return;
  const across = event.clientX / innerWidth;
  if (across < EDGE) turn(-rightwards);
  if (across > 1 - EDGE) turn(rightwards);
});

// A mouse wheel knows only up and down.
chapter.addEventListener(
  "wheel",
  (event) => chapter.scrollHeight <= chapter.clientHeight && !event.ctrlKey && advance(event.deltaY),
  { passive: true },
);

document.getElementById("look").addEventListener("change", ({ target }) => {
  const place = offset();
  document.documentElement.dataset[target.name] = target.value;
  goTo(place);
});
document.getElementById("contents").addEventListener("click", (event) => {
  if (event.target.closest("a")) event.currentTarget.hidePopover();
});
if (!location.hash) chapter.focus({ preventScroll: true, focusVisible: false });
