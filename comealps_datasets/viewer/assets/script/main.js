// Starts the viewer, and joins the pointer and the browser's history to it.

function start() {
  const docs = JSON.parse(one("#payload").textContent).map((data, index) => new Doc(data, index));
  const viewer = new Viewer(docs);
  const actions = new Actions(viewer);
  const { text } = viewer;
  const on = (selector, type, listener) => one(selector).addEventListener(type, listener);

  addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a link then opens in a new tab
    const { action, doc, mention } = event.target.closest("[data-action], [data-doc], [data-mention]")?.dataset ?? {};
    if (action || doc) event.preventDefault();
    if (action) actions[action]();
    else if (doc) actions.open(docs[doc], { canStay: !event.detail }); // Enter's click has no count
    else if (mention) actions.choose(viewer.doc.find(mention), { isStep: true });
  });
  on("#text", "click", (event) => {
    const { mark, hit } = text.around(event.target);
    const isSelecting = !getSelection().isCollapsed;
    if (viewer.listFold.makeWay() || isSelecting) return;
    if (mark) actions.choose(mark.mention, { side: mark.side, isStep: true });
    if (hit) viewer.update({ hit: viewer.search.hits(viewer.doc).indexOf(hit) + 1 });
  });
  on("#text", "mouseover", (event) => {
    const { mark, span } = text.around(event.target);
    if (mark) span.title = summary(mark);
    text.giveChain("pointed", mark?.mention.chain, mark?.mention);
  });
  on("#text", "mouseleave", () => text.give("pointed", []));
  on("#help", "click", (event) => event.target === one("#help") && one("#help").close());

  // Half-typed Chinese or Japanese is not searched for.
  for (const type of ["input", "compositionend"]) {
    on("#search", type, (event) => event.isComposing || actions.search({ q: event.target.value }));
  }
  on("#show", "input", (event) => viewer.update({ show: event.target.value }));
  for (const name of SLIDERS) {
    on(`#${name}`, "input", (event) => viewer.update({ [name]: event.target.valueAsNumber }, { isPassing: true }));
    on(`#${name}`, "change", () => viewer.remember());
  }

  on("#text", "scroll", () => viewer.follow());
  new ResizeObserver(() => viewer.follow()).observe(text.main);
  addEventListener("popstate", () => viewer.recall());
  bindKeys(viewer, actions);
  viewer.recall();
  setTimeout(prepareSearch, 0, docs);
}

start();
