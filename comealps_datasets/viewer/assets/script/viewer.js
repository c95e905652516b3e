// The state, and the one way to change it.

class Viewer {
  state = {};
  isKeyHeld = false;
  #searched;
  #timer;
  #held; // where the reader was when the text last moved, and how wide it was then
  #title = document.title;
  #isEmbedded = document.body.classList.contains("embedded"); // a notebook's frame has no address

  constructor(docs) {
    this.docs = docs;
    this.byId = new Map(docs.map((doc) => [doc.id, doc]));
    this.text = new TextView();
    this.panel = new Panel();
    this.list = new DocumentList(docs);
    this.toolbar = new Toolbar(docs);
    this.listFold = new Fold("list", docs.length > 1 ? "(width >= 70rem)" : "not all");
    this.filterFold = new Fold("filters", "(width >= 46rem) and (height >= 25rem)");
  }

  get isPinned() {
    return Boolean(this.mention || this.state.chain);
  }

  /** The current hit, or else the chosen mention's mark. */
  get cursor() {
    return this.hit ?? this.mention?.mark(this.state.side);
  }

  /** The cursor says where the reader is only until it is scrolled away from. */
  get cursorInSight() {
    return this.cursor && this.text.isInSight(this.cursor) ? this.cursor : undefined;
  }

  /**
   * Another document starts with no place in it. The browser's Back undoes a change that `isStep`. One that
   * `isPassing` comes in a stream, of which a browser would not take every address. The text is scrolled to
   * `anchor`, or else to the hit or the mention that `changes` name.
   */
  update(changes, { isStep, isPassing = this.isKeyHeld, anchor } = {}) {
    const isElsewhere = "doc" in changes && changes.doc !== this.state.doc;
    const state = { ...this.state, ...(isElsewhere && NO_PLACE), ...changes };
    if ((isStep ?? isElsewhere) && !isPassing && !this.#isEmbedded && toAddress(state) !== location.hash) {
      this.remember();
      history.pushState(null, "", toAddress(state));
    }
    if (this.byId.has(state.doc)) fill(one("#notice"), []);
    this.#render(state);
    if (anchor) this.text.anchor = anchor;
    else if (changes.hit || changes.mention) this.text.reveal(this.cursor);
    this.#hold();
    if (isPassing) this.rememberSoon();
    else this.remember();
  }

  /** Writes the address. With no mention or hit in sight to name the place, it has the first segment in sight. */
  remember() {
    if (this.#isEmbedded || !this.doc) return;
    const { anchor } = this.text;
    this.state.segment = this.cursorInSight ? NO_PLACE.segment : anchor.segment;
    history.replaceState(anchor, "", toAddress(this.state));
  }

  rememberSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.remember(), 150);
  }

  #hold() {
    this.#held = { width: this.text.main.offsetWidth, anchor: this.text.anchor, cursor: this.cursorInSight };
  }

  /** After the text was scrolled or resized. At another width its lines break anew, and the place is found again. */
  follow() {
    const { width, anchor, cursor } = this.#held;
    if (width !== this.text.main.offsetWidth) {
      this.text.anchor = anchor;
      if (cursor) this.text.reveal(cursor);
      this.list.setCurrent(this.doc);
    }
    this.#hold();
    this.rememberSoon();
  }

  /** Shows what the address names. After Back or a reload, the text is also scrolled as it was. */
  recall() {
    const { state, problems } = fromAddress(location.hash);
    state.doc ||= this.docs[0].id;
    const notices = [...problems, ...this.#dropMissing(state)];
    if (!this.byId.has(state.doc)) {
      notices.push(element("a", { href: toAddress({ doc: this.docs[0].id }) }, "Open the first document"));
    }
    fill(one("#notice"), notices.map((notice) => element("p", {}, notice)));
    this.#render(state);
    if (history.state) this.text.anchor = history.state;
    else if (state.segment >= 0) this.text.anchor = { segment: state.segment, share: 0 };
    else if (this.cursor) this.text.reveal(this.cursor);
    else if (state.chain) this.text.reveal(this.doc.chains("source").get(state.chain)[0].marks[0]);
    else this.text.main.scrollTop = 0;
    this.#hold();
  }

  /** Takes out of `state` what the page does not have, and says so. */
  *#dropMissing(state) {
    const doc = this.byId.get(state.doc);
    const drop = (blanks, sentence) => Object.assign(state, blanks) && sentence;
    if (!doc) {
      yield drop(NO_PLACE, `This page has no document ${quoted(state.doc)}. It may be in another split or config.`);
    } else if (state.mention && !doc.find(state.mention)) {
      yield drop({ mention: "", chain: 0 }, `This document has no mention ${quoted(state.mention)}.`);
    } else if (!state.mention && state.chain && !doc.chains("source").has(state.chain)) {
      yield drop({ chain: 0 }, `This document has no chain ${state.chain}.`);
    }
    if (state.segment >= doc?.size) {
      yield drop({ segment: NO_PLACE.segment }, `This document has no segment ${state.segment}.`);
    }
    if (state.reliability && !this.toolbar.hasRatings) {
      yield drop({ reliability: 0 }, "No link on this page has a reliability, so that filter is off.");
    }
    if (this.toolbar.lacking.includes(state.show)) {
      yield drop({ show: "all" }, `No mention on this page is marked as ${state.show}, so it shows all.`);
    }
  }

  #render(state) {
    const earlier = this.state;
    const differ = (...keys) => keys.some((key) => state[key] !== earlier[key]);
    const isNewDoc = differ("doc");
    const isNewSearch = differ("q", "whole");
    const isNewFilter = differ(...Object.keys(NO_FILTER));
    this.state = state;
    this.doc = this.byId.get(state.doc);
    this.mention = this.doc?.find(state.mention);
    this.from = this.doc?.find(state.from);
    if (this.mention) state.chain = this.mention.chain;
    if (isNewSearch) this.search = this.searchFor(state);
    if (isNewFilter) this.filter = new Filter(state);
    const hits = this.search.hits(this.doc);
    if (state.hit > hits.length) state.hit = 0;
    this.hit = hits[state.hit - 1];
    const antecedent = this.mention?.antecedent;

    document.title = this.doc ? `${this.doc.name} · ${this.#title}` : this.#title;
    document.body.classList.toggle("pinned", this.isPinned);
    if (isNewDoc) this.text.open(this.doc, hits);
    else if (isNewSearch) this.text.showHits(hits);
    if (isNewFilter || this.filter.isActive) this.text.applyFilter(this.filter, [this.mention, antecedent]);
    this.text.giveChain("lit", state.chain, this.mention);
    this.text.give("chosen", this.mention?.marks);
    this.text.give("antecedent", antecedent?.marks);
    this.text.give("current", this.hit && [this.hit]);
    if (isNewSearch || isNewFilter) this.list.narrow(this.search, this.filter);
    this.toolbar.render(this);
    this.panel.render(this);
    if (isNewDoc || isNewSearch) this.list.setCurrent(this.doc);
  }

  /** The last one is kept, since a new search is made to choose its first hit and then to show it. */
  searchFor({ q, whole }) {
    if (this.#searched?.q !== q || this.#searched.whole !== whole) {
      this.#searched = { q, whole, search: new Search(this.docs, { q, whole }) };
    }
    return this.#searched.search;
  }
}
