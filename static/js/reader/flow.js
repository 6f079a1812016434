// Moving through a chapter, whether its lines run across the page or down it.
export const chapter = document.querySelector("main > .chapter");

const BLOCKS = "p, div, li, dd, pre, tr, blockquote, h1, h2, h3, h4, h5, h6";
const blocks = [...chapter.querySelectorAll(BLOCKS)].filter((block) => !block.querySelector(BLOCKS));

export const isVertical = () => getComputedStyle(chapter).writingMode !== "horizontal-tb";
export const screenful = () => (isVertical() ? chapter.clientWidth : chapter.clientHeight);
export const travelled = () => (isVertical() ? -chapter.scrollLeft : chapter.scrollTop);
export const remaining = () =>
  (isVertical() ? chapter.scrollWidth : chapter.scrollHeight) - screenful() - travelled();
export const advance = (pixels) => chapter.scrollBy(isVertical() ? { left: -pixels } : { top: pixels });

// How far past the start of the screen a block begins, and how long it is.
function extent(block) {
  const box = block.getBoundingClientRect();
  const frame = chapter.getBoundingClientRect();
  return isVertical() ? [frame.right - box.right, box.width] : [box.top - frame.top, box.height];
}

// From 0 to 1, counted in blocks, which are the same on every screen.
export function offset() {
  for (const [index, block] of blocks.entries()) {
    const [start, length] = extent(block);
    if (length && start + length > 1) return (index + Math.max(0, -start / length)) / blocks.length;
  }
  return travelled() ? 1 : 0;
}

export function goTo(offset) {
  if (!offset || !blocks.length) return;
  const place = offset * blocks.length + 1e-6;
  const index = Math.min(Math.floor(place), blocks.length - 1);
  const [start, length] = extent(blocks[index]);
  advance(start + (place - index) * length);
}
