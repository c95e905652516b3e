// Building elements. Text only ever enters the page as text nodes and attribute values.

const one = (selector) => document.querySelector(selector);

/** Attributes and children that are null, undefined or false are left out. */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) node.setAttribute(name, value);
  }
  fill(node, children);
  return node;
}

function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat()) if (child != null && child !== false) node.append(child);
}

/** Makes a long list one stop of Tab, inside which the arrow keys move. */
function moveWithArrows(list, selector) {
  list.addEventListener("keydown", (event) => {
    const items = [...list.querySelectorAll(selector)];
    const at = items.indexOf(document.activeElement);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    items[next]?.focus();
  });
}

/** `item` becomes the list's stop of Tab and, if it `isCurrent`, is marked and scrolled to. */
function setStop(list, item, isCurrent) {
  for (const earlier of list.querySelectorAll("[tabindex='0']")) {
    earlier.tabIndex = -1;
    earlier.removeAttribute("aria-current");
  }
  if (!item) return;
  item.tabIndex = 0;
  if (!isCurrent) return;
  item.setAttribute("aria-current", "true");
  // `scrollIntoView` would also scroll what is around the list, and a notebook.
  const [box, view] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(box.top - view.top, 0) + Math.max(box.bottom - view.bottom, 0);
}
