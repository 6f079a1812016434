// The masthead's completions are plain links. This adds the arrow keys and Escape.
const box = document.querySelector(".search-box");
const input = box.elements.q;
const panel = document.getElementById("completions");

box.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const stops = [input, ...panel.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    panel.hidden = false;
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  } else if (event.key === "Escape" && !panel.hidden && panel.childElementCount) {
    event.preventDefault();
    input.focus();
    panel.hidden = true;
  } else if (event.key === "Backspace" || (event.key.length === 1 && event.key !== " ")) {
    input.focus();
  }
});

input.addEventListener("input", () => (panel.hidden = false));
// Safari gives no focus to a clicked link, so the list would close before the click arrived.
panel.addEventListener("mousedown", (event) => event.preventDefault());
// A late answer must not take away the link that has the focus.
panel.addEventListener("htmx:beforeSwap", (event) => {
  if (panel.contains(document.activeElement)) event.detail.shouldSwap = false;
});
