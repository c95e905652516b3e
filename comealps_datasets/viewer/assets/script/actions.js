// What the buttons and keys do.

class Actions {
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

  open(doc) {
    const { viewer } = this;
    viewer.update({ doc: doc.id, ...(viewer.search.counts[doc.index] && { hit: 1 }) });
    viewer.listFold.makeWay();
    if (!viewer.listFold.isOpen || !document.activeElement.closest("#list")) this.skip();
    this.say(doc.name, { isSeen: false });
  }

  /** The next of the open document's mentions that pass `test`: from the chosen one, or from what is in sight. */
  #mentionAfter(step, test) {
    const { doc, mention, state, text } = this.viewer;
    const all = doc?.inOrder(state.side) ?? [];
    const { segment } = text.anchor;
    const [at, top] = [all.indexOf(mention), all.findIndex((other) => other.segment >= segment)];
    const cut = mention ? at + (step > 0) : top < 0 ? all.length : top;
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
    const { filter, state } = this.viewer;
    if (!state.chain) return this.say("Choose a mention first.");
    const mention = this.#mentionAfter(step, (other) => other.chain === state.chain && filter.keeps(other));
    if (mention) this.choose(mention);
    else this.say(`The chain has no ${step > 0 ? "later" : "earlier"} mention to show.`);
  }

  #stepDocument(step) {
    const [doc] = this.#docsAfter(step);
    if (doc) this.open(doc);
    else this.say(`This is the ${step > 0 ? "last" : "first"} document of the list.`);
  }

  /** The first hit from what is in sight on, or else the next document's, round the end of the page. */
  #hitAfter(search, step, current) {
    const { doc, text } = this.viewer;
    const [hits, { segment }] = [search.hits(doc), text.anchor];
    const above = hits.filter((hit) => hit.segment < segment).length;
    const hit = current ? current + step : above + (step > 0);
    if (hit >= 1 && hit <= hits.length) return { hit };
    if (!current && hits.length) return { hit: step > 0 ? 1 : hits.length };
    const found = search.listed.filter((other) => search.counts[other.index]);
    const isBeyond = (other) => Math.sign(other.index - (doc?.index ?? -1)) === step;
    const next = step > 0 ? (found.find(isBeyond) ?? found[0]) : (found.findLast(isBeyond) ?? found.at(-1));
    return next ? { doc: next.id, hit: step > 0 ? 1 : search.counts[next.index] } : { hit: 0 };
  }

  #stepHit(step) {
    const { search, state } = this.viewer;
    if (!search.isActive) this.focusSearch();
    else if (search.total) this.viewer.update(this.#hitAfter(search, step, state.hit));
    else if (search.listed.length) this.open(this.#docsAfter(step)[0] ?? search.listed.at(step > 0 ? 0 : -1));
  }

  /** Back leads to where the search began, wherever its first letters took the page. */
  search(changes) {
    const { viewer } = this;
    const search = viewer.searchFor({ ...viewer.state, ...changes });
    viewer.update({ ...changes, ...this.#hitAfter(search, 1, 0) }, { isStep: !viewer.state.q });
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
    if (!mention?.antecedent) this.say(mention ? "This mention opens its chain." : "Choose a mention first.");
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

  /** Undoes one thing: a list that covers the text, the pin, or the search. */
  escape() {
    const { listFold, filterFold, state } = this.viewer;
    const isInSearch = document.activeElement === one("#search");
    if (listFold.makeWay() || filterFold.makeWay() || isInSearch) this.skip();
    else if (state.chain) this.unpin();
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
