// Resumes at the saved place, and saves the new one.
import { chapter, goTo, offset, remaining, screenful, travelled } from "./flow.js";

const { save, start, end } = chapter.dataset;
const finish = document.querySelector("footer button");
let resumedAt = 0;
let timer = null;

function showProgress() {
  const within = remaining() < 2 ? 1 : offset();
  const share = Number(start) + within * (end - start);
  // A last chapter may be the whole book, and its button should not be in the way.
  if (finish) finish.hidden = remaining() > screenful() / 2;
  document.getElementById("progress").textContent = `${Math.round(100 * share)}%`;
}

function send() {
  cancelSave();
  if (!save) return;
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const body = new URLSearchParams({ offset: offset(), csrfmiddlewaretoken: token });
  navigator.sendBeacon(save, body);
}

// A last save on the way to another chapter could arrive after it, and move the place back.
export function cancelSave() {
  clearTimeout(timer);
  timer = null;
}

// Pictures move the text until they have loaded.
addEventListener("load", () => {
  if (location.hash === "#end") {
    goTo(1);
    history.replaceState(null, "", location.pathname);
  } else if (!location.hash) {
    goTo(Number(chapter.dataset.offset));
    resumedAt = travelled();
  }
  const moved = () => {
    showProgress();
    if (travelled() === resumedAt) return;
    resumedAt = null;
    timer ??= setTimeout(send, 1000);
  };
  moved();
  chapter.addEventListener("scroll", moved);
  new ResizeObserver(showProgress).observe(chapter.firstElementChild);
});

document.addEventListener("visibilitychange", () => timer && send());
document.addEventListener("submit", cancelSave);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link?.pathname.startsWith("/read/") && link.pathname !== location.pathname && !link.search) cancelSave();
});
