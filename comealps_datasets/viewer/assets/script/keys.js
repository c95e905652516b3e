// The keyboard. The list of keys and the buttons' tooltips come from this table too.

/** Each row has its keys with their actions, and what they do. A capital is the letter with Shift. */
const KEYS = [
  [{ m: "nextMention", M: "previousMention" }, "Next or previous mention"],
  [{ c: "nextInChain", C: "previousInChain" }, "Next or previous in the chain"],
  [{ d: "nextDocument", D: "previousDocument" }, "Next or previous document"],
  [{ n: "nextHit", N: "previousHit" }, "Next or previous hit"],
  [{ a: "antecedent" }, "Go to the antecedent"],
  [{ b: "back" }, "Come back from it"],
  [{ s: "switchSide" }, "The other side"],
  [{ "/": "focusSearch" }, "Search; Enter is the next hit"],
  [{ f: "focusFilters" }, "Filters"],
  [{ l: "focusList" }, "The list of documents; then ↑ and ↓"],
  [{ Escape: "escape" }, "Back to the text; unpin; end the search"],
  [{ "?": "help" }, "This list"],
];
const BINDINGS = new Map(KEYS.flatMap(([keys]) => Object.entries(keys)));

/** The browser scrolls only around the focus. These keys go to the text from where they would do nothing. */
const SCROLL_KEYS = new Map([
  ...["PageDown", "PageUp"].map((key) => [key, "body, button:not(#members *), #search"]),
  ...["ArrowDown", "ArrowUp", "Home", "End"].map((key) => [key, "body, button:not(#members *)"]),
  [" ", "body"],
]);

const keyName = (key) => (/^[A-Z]$/.test(key) ? `Shift ${key.toLowerCase()}` : key.replace("Escape", "Esc"));

/** Caps Lock changes nothing, and a keyboard without Latin letters goes by their usual places. */
function keyOf({ key, code, shiftKey }) {
  if (!/^\p{L}$/u.test(key)) return key;
  const letter = /[a-z]/i.test(key) ? key : code.replace("Key", "");
  return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

function bindKeys(viewer, actions) {
  const row = ([keys, meaning]) => [
    element("dt", {}, Object.keys(keys).map((key) => element("kbd", {}, keyName(key)))),
    element("dd", {}, meaning),
  ];
  fill(one("#keys"), KEYS.flatMap(row));
  for (const button of document.querySelectorAll(".tool")) {
    const [key] = [...BINDINGS].find(([, action]) => action === button.dataset.action) ?? [];
    button.title = button.getAttribute("aria-label") + (key ? ` (${keyName(key)})` : "");
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || one("#help").open) return;
    const [key, isTyping] = [keyOf(event), event.target === one("#search")];
    if (SCROLL_KEYS.has(key) && document.activeElement.matches(SCROLL_KEYS.get(key))) actions.skip();
    let action = key === "Escape" || (!isTyping && one("#letters").checked) ? BINDINGS.get(key) : null;
    if (isTyping && key === "Enter") action = event.shiftKey ? "previousHit" : "nextHit";
    if (!action) return;
    event.preventDefault();
    viewer.isKeyHeld = event.repeat;
    actions[action]();
    viewer.isKeyHeld = false;
  });
}
