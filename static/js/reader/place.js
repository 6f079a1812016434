// Resumes at the saved place, and saves the new one.
import { chapter, goTo, offset, remaining, travelled } from "./flow.js";

const { save, start, end } = chapter.dataset;
let resumedAt = 0;
let timer = null;

function showProgress() {
  const within = remaining() < 2 ? 1 : offset();
  const share = Number(start) + within * (end - start);
  document.getElementById("progress").textContent = `${Math.round(100 * share)}%`;
}

function send() {
  clearTimeout(timer);
  timer = null;
  showProgress();
  if (!save) return;
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const body = new URLSearchParams({ offset: offset(), csrfmiddlewaretoken: token });
  navigator.sendBeacon(save, body);
}

// A last save on the way to another chapter could arrive after it, and move the place back.
export function leave() {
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
  showProgress();
  const moved = () => {
    if (travelled() === resumedAt) return;
    resumedAt = null;
    timer ??= setTimeout(send, 1000);
  };
  moved();
  chapter.addEventListener("scroll", moved);
});

document.addEventListener("visibilitychange", () => timer && send());
document.addEventListener("submit", leave);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link?.pathname.startsWith("/read/") && link.pathname !== location.pathname && !link.search) leave();
});
