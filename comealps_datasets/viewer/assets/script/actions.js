// What the buttons and keys do.

class Actions {
  #typing; // where a search that is still being typed began, and the state that its last letter left

  constructor(viewer) {
    this.viewer = viewer;
  }

  /** A screen reader reads every message; the eye gets only those that the page does not show otherwise. */
  say(message, { isSeen = true } = {}) {
    fill(one("#status"), [element("p", { class: isSeen ? "toast" : "unseen" }, message)]);
  }

  choose(mention, { side = this.viewer.state.side, from = "", isStep } = {}) {
    const { viewer } = this;
    const control = document.activeElement;
    viewer.update({ doc: mention.doc.id, mention: mention.id, side, from, hit: 0 }, { isStep });
    const keepsFocus = control.isConnected && (control.matches(".tool") || control.dataset.mention === mention.id);
    if (!keepsFocus) viewer.text.focus(mention.mark(side));
    this.say(summary(mention.mark(side)), { isSeen: false });
  }

  /** The keyboard stays in the list if it `canStay`, to go on to the next row. */
  open(doc, { canStay = true } = {}) {
    const { viewer } = this;
    viewer.update({ doc: doc.id, ...(viewer.search.counts[doc.index] && { hit: 1 }) });
    if (viewer.listFold.makeWay() || !canStay || !document.activeElement.closest("#list")) this.skip();
    this.say(doc.name, { isSeen: false });
  }

  /** The next of the open document's mentions that pass `test`: from the chosen one if it is in sight. */
  #mentionAfter(step, test) {
    const { doc, mention, state, text } = this.viewer;
    const all = doc?.inOrder(state.side) ?? [];
    const cut = mention?.marks.some((mark) => text.isInSight(mark))
      ? all.indexOf(mention) + (step > 0)
      : text.countAbove(all.map((other) => other.mark(state.side)));
    return step > 0 ? all.slice(cut).find(test) : all.slice(0, cut).findLast(test);
  }

  /** The listed documents after or before the open one, the nearest first. */
  #docsAfter(step) {
    const { doc, search } = this.viewer;
    const docs = search.listed.filter((other) => Math.sign(other.index - (doc?.index ?? -1)) === step);
    return step > 0 ? docs : docs.reverse();
  }

  #stepMention(step) {
    const { filter, state } = this.viewer;
    const isKept = (mention) => filter.keeps(mention);
    const inNextDoc = () => {
      const doc = this.#docsAfter(step).find((other) => filter.count(other));
      return doc?.inOrder(state.side).filter(isKept).at(step > 0 ? 0 : -1);
    };
    const mention = this.#mentionAfter(step, isKept) ?? inNextDoc();
    if (mention) this.choose(mention);
    else this.say(`There is no ${step > 0 ? "later" : "earlier"} mention to show.`);
  }

  #stepInChain(step) {
    const { filter, isPinned, state } = this.viewer;
    if (!isPinned) return this.say("Choose a mention first.");
    const mention = this.#mentionAfter(step, (other) => other.chain === state.chain && filter.keeps(other));
    if (mention) this.choose(mention);
    else this.say(`The chain has no ${step > 0 ? "later" : "earlier"} mention to show.`);
  }

  #stepDocument(step) {
    const [doc] = this.#docsAfter(step);
    if (doc) this.open(doc);
    else this.say(`This is the ${step > 0 ? "last" : "first"} document of the list.`);
  }

  /** The next hit after `cursor`, or from the top of the text; or else the next document's, round the page's end. */
  #hitAfter(search, step, cursor) {
    const { doc, text } = this.viewer;
    const hits = search.hits(doc);
    const isBehind = (hit) => readingOrder(hit, cursor) < Number(step > 0);
    const hit = (cursor ? hits.filter(isBehind).length : text.countAbove(hits)) + (step > 0);
    if (hit >= 1 && hit <= hits.length) return { hit };
    if (search !== this.viewer.search && hits.length) return { hit: 1 }; // a new search stays in the document
    const found = search.listed.filter((other) => search.counts[other.index]);
    const isBeyond = (other) => Math.sign(other.index - (doc?.index ?? -1)) === step;
    const next = step > 0 ? (found.find(isBeyond) ?? found[0]) : (found.findLast(isBeyond) ?? found.at(-1));
    return { doc: next.id, hit: step > 0 ? 1 : search.counts[next.index] };
  }

  #stepHit(step) {
    const { search, cursorInSight } = this.viewer;
    if (!search.isActive) this.focusSearch();
    else if (search.total) this.viewer.update(this.#hitAfter(search, step, cursorInSight));
    else if (search.listed.length) this.open(this.#docsAfter(step)[0] ?? search.listed.at(step > 0 ? 0 : -1));
  }

  /** Wherever a search's first letters took the page, Back leads to where it began, and so does finding nothing. */
  search(changes) {
    const { viewer } = this;
    const { state, text } = viewer;
    const search = viewer.searchFor({ ...state, ...changes });
    const goesOn = this.#typing?.left === state && state.q && changes.q?.startsWith(state.q) && viewer.cursorInSight;
    const origin = goesOn ? this.#typing.origin : { state, anchor: text.anchor };
    const isStep = !state.q;
    if (search.total) viewer.update({ ...changes, ...this.#hitAfter(search, 1) }, { isStep });
    else viewer.update({ ...origin.state, ...changes, hit: 0 }, { isStep, anchor: origin.anchor });
    this.#typing = { origin, left: viewer.state };
  }

  nextMention = () => this.#stepMention(1);
  previousMention = () => this.#stepMention(-1);
  nextInChain = () => this.#stepInChain(1);
  previousInChain = () => this.#stepInChain(-1);
  nextDocument = () => this.#stepDocument(1);
  previousDocument = () => this.#stepDocument(-1);
  nextHit = () => this.#stepHit(1);
  previousHit = () => this.#stepHit(-1);
  toggleWhole = () => this.search({ whole: Number(!this.viewer.state.whole) });
  skip = () => this.viewer.text.main.focus();
  help = () => one("#help").showModal();

  antecedent() {
    const { mention, state } = this.viewer;
    if (!mention?.antecedent) this.say(mention ? whyNoAntecedent(mention) : "Choose a mention first.");
    else this.choose(mention.antecedent, { from: state.from || mention.id, isStep: true });
  }

  back() {
    if (this.viewer.from) this.choose(this.viewer.from, { isStep: true });
    else this.say("There is no jump to come back from.");
  }

  switchSide() {
    const { mention, state } = this.viewer;
    const side = mention && otherSide(mention.mark(state.side).side);
    if (mention?.[side]) this.choose(mention, { side, from: state.from });
    else this.say(mention ? "The other side does not have this mention." : "Choose a mention first.");
  }

  unpin() {
    if (document.activeElement.closest("#panel")) this.skip();
    this.viewer.update({ mention: "", chain: 0, from: "" });
  }

  /** Leads to the text, and from there undoes one thing: the pin, or the search. */
  escape() {
    const { listFold, filterFold, isPinned, state } = this.viewer;
    const isInControl = document.activeElement.closest("header, #list, #filters, #panel");
    if (listFold.makeWay() || filterFold.makeWay() || isInControl) this.skip();
    else if (isPinned) this.unpin();
    else if (state.q) this.search({ q: "" });
  }

  resetFilters() {
    one("#show").focus();
    this.viewer.update(NO_FILTER);
  }

  focusSearch() {
    one("#search").focus();
    one("#search").select();
  }

  focusFilters() {
    this.viewer.filterFold.set(true);
    one("#show").focus();
  }

  focusList() {
    const { listFold, list, doc } = this.viewer;
    listFold.set(true);
    list.setCurrent(doc);
    list.focus();
  }

  toggleList() {
    if (this.viewer.listFold.isOpen) this.viewer.listFold.set(false);
    else this.focusList();
  }

  toggleFilters() {
    this.viewer.filterFold.set(!this.viewer.filterFold.isOpen);
  }

  toggleTheme() {
    const { style } = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  }
}
