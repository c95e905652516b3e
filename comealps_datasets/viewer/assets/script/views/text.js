// The open document: its heading, and its segments side by side.

const GOLDEN_ANGLE = 137.5; // gives neighbouring chains distant hues, however many there are
const BLOCK = 100; // segments; a block that is out of sight costs no layout
const FIRST_BLOCKS = 5; // marked up at once; the rest of a book is plain text until it is scrolled to
const blockOf = (segment) => Math.floor(segment / BLOCK);
const hueOf = (chain) => `--hue: ${(chain * GOLDEN_ANGLE + 110) % 360}`;

class TextView {
  main = one("#text");
  #stretches = new WeakMap(); // the mark or hit of each element
  #classes = new Map(); // the marks or hits that have each class
  #markedUp = new Set(); // blocks, by index

  constructor() {
    const onApproach = ({ target, skipped }) => skipped || this.#markUp(this.blocks.indexOf(target));
    this.main.addEventListener("contentvisibilityautostatechange", onApproach, { capture: true });
  }

  open(doc, hits) {
    this.doc = doc;
    this.pieces = new Map(); // the elements of each mark and hit
    this.#classes.clear();
    this.#markedUp.clear();
    this.pairs = doc ? doc.source.segments.map((_, segment) => this.#pair(segment)) : [];
    this.blocks = [...Map.groupBy(this.pairs, (_, segment) => blockOf(segment)).values()].map((pairs) =>
      element("div", { class: "block", style: `--size: ${pairs.length}` }, pairs),
    );
    this.marks = doc?.mentions.flatMap((mention) => mention.marks) ?? [];
    this.cellMarks = Map.groupBy(this.marks, (mark) => this.#cell(mark));
    this.cellHits = Map.groupBy(hits, (hit) => this.#cell(hit));
    for (let index = 0; index < FIRST_BLOCKS; index++) this.#markUp(index);
    fill(one("#heading"), doc ? this.#heading() : []);
    fill(one("#languages"), doc ? SIDES.map((side) => this.#language(side)) : []);
    fill(one("#pairs"), this.blocks);
    this.main.scrollTop = 0;
  }

  #heading() {
    const { title, id, name, source } = this.doc;
    const facts = [title && id, ...documentFacts(this.doc)].filter(Boolean);
    return [
      element("h2", { lang: title && source.lang }, element("bdi", {}, name)),
      element("p", {}, facts.map((fact) => element("bdi", {}, fact))),
    ];
  }

  #language(side) {
    return element("span", { dir: this.doc.direction(side) }, element("bdi", {}, languageName(this.doc[side].lang)));
  }

  #pair(segment) {
    const { speakers, flags } = this.doc;
    const cell = (side) => {
      const { lang, segments } = this.doc[side];
      const dir = directionOf(segments[segment], this.doc.direction(side));
      return element("p", { class: side, lang, dir }, segments[segment]);
    };
    const note = (flag) => element("div", {}, element("code", {}, flag), " ", flagSentence(flag));
    const isNewTurn = (speakers[segment] ?? null) !== (speakers[segment - 1] ?? null);
    return element(
      "div",
      { class: segment in flags ? "pair flagged" : "pair", "data-segment": segment },
      SIDES.map(cell),
      isNewTurn && element("bdi", { class: "speaker" }, speakers[segment] ?? "Unknown speaker"),
      segment in flags && element("div", { class: "flags" }, flags[segment].map(note)),
    );
  }

  #cell({ side, segment }) {
    return this.pairs[segment].children[SIDES.indexOf(side)];
  }

  #markUp(block) {
    if (this.#markedUp.has(block) || !this.blocks[block]) return;
    this.#markedUp.add(block);
    for (const cell of this.blocks[block].querySelectorAll("p")) this.#draw(cell);
  }

  #draw(cell) {
    const [marks, hits] = [this.cellMarks.get(cell) ?? [], this.cellHits.get(cell) ?? []];
    const text = cell.textContent;
    const isMixed = RTL_LETTER.test(text) && LTR_LETTER.test(text);
    const newSpan = (mark) => this.#span(mark, isMixed && mark.direction !== cell.dir);
    for (const [stretch, nodes] of markUp(cell, text, marks, hits, newSpan)) {
      this.pieces.set(stretch, nodes);
      for (const node of nodes) this.#stretches.set(node, stretch);
      for (const [name, holders] of this.#classes) {
        if (holders.has(stretch)) nodes.forEach((node) => node.classList.add(name));
      }
    }
  }

  #span(mark, isEmbedded) {
    const { chain, source, isUnprojected } = mark.mention;
    const span = element("span", {
      class: "mention",
      style: hueOf(chain),
      "data-chain": chain,
      "data-label": `${chain || ""}${source ? "" : "+"}${mark.isAmended ? "✎" : ""}`,
    });
    if (mark.isZero) span.classList.add("zero");
    else if (isUnprojected) span.classList.add("unprojected");
    else if (!source) span.classList.add("target-only");
    if (!chain) span.classList.add("unlinked");
    if (isEmbedded) span.classList.add(`embedded-${mark.direction}`);
    return span;
  }

  /** Draws again only the cells that have a hit, or had one. */
  showHits(hits) {
    const earlier = this.cellHits;
    this.cellHits = Map.groupBy(hits, (hit) => this.#cell(hit));
    for (const hit of [...earlier.values()].flat()) this.pieces.delete(hit);
    for (const [cell, [{ segment }]] of new Map([...earlier, ...this.cellHits])) {
      if (this.#markedUp.has(blockOf(segment))) this.#draw(cell);
    }
  }

  /** The mentions that are `spared` are drawn whatever the filter says. */
  applyFilter(filter, spared) {
    this.give("filtered", this.marks.filter((mark) => !filter.draws(mark) && !spared.includes(mark.mention)));
  }

  /** Gives a class to these marks or hits, and takes it from all others. */
  give(name, stretches) {
    const holders = new Set(stretches);
    for (const stretch of [...(this.#classes.get(name) ?? []), ...holders]) {
      for (const node of this.pieces.get(stretch) ?? []) node.classList.toggle(name, holders.has(stretch));
    }
    this.#classes.set(name, holders);
  }

  /** To a chain's marks or, if there is no chain, to those of `mention` alone. */
  giveChain(name, chain, mention) {
    this.give(name, chain ? this.marks.filter((mark) => mark.mention.chain === chain) : mention?.marks);
  }

  /** The innermost mark that is drawn around `node`, its span, and the hit that `node` is in. */
  around(node) {
    const span = node.closest(".mention:not(.filtered)");
    return { span, mark: this.#stretches.get(span), hit: this.#stretches.get(node.closest("mark")) };
  }

  focus(mark) {
    const [span] = this.pieces.get(mark);
    span.tabIndex = -1;
    span.focus({ preventScroll: true });
  }

  /** The part of the window in which text can be read. */
  #view() {
    const { top, bottom } = this.main.getBoundingClientRect();
    return { top: top + one("#languages").offsetHeight, bottom };
  }

  /** The blocks around a segment get their real heights, or it would move after it was scrolled to. */
  #layOut(segment) {
    for (const block of [-1, 0, 1].map((step) => blockOf(segment) + step)) {
      this.#markUp(block);
      this.blocks[block]?.classList.add("laid-out");
    }
  }

  /** The top and the bottom of marks or hits of one segment. A hit that is not drawn yet goes by its cell. */
  #extent(...stretches) {
    this.#layOut(stretches[0].segment);
    const nodes = stretches.flatMap((stretch) => this.pieces.get(stretch) ?? this.#cell(stretch));
    const boxes = nodes.map((node) => node.getBoundingClientRect());
    return { top: Math.min(...boxes.map(({ top }) => top)), bottom: Math.max(...boxes.map(({ bottom }) => bottom)) };
  }

  isInSight(stretch) {
    const [box, view] = [this.#extent(stretch), this.#view()];
    return box.bottom > view.top && box.top < view.bottom;
  }

  /** How many of these marks or hits, which are in reading order, are scrolled past. */
  countAbove(stretches) {
    const [{ segment }, { top }] = [this.anchor, this.#view()];
    const first = stretches.findIndex(
      (stretch) => stretch.segment > segment || (stretch.segment === segment && this.#extent(stretch).bottom > top),
    );
    return first < 0 ? stretches.length : first;
  }

  /** Scrolls a mark or a hit to the middle, unless it is in plain sight. Its counterpart comes too, if both fit. */
  reveal(stretch) {
    const [both, view] = [this.#extent(...(stretch.mention?.marks ?? [stretch])), this.#view()];
    const [top, bottom] = [view.top + 8, view.bottom - 8];
    const box = both.bottom - both.top <= bottom - top ? both : this.#extent(stretch);
    if (box.top >= top && box.bottom <= bottom) return;
    this.main.scrollTop += Math.min(box.top - top, (box.top + box.bottom - top - bottom) / 2);
  }

  /** The first segment in sight, and the share of it that is scrolled past, which holds at any width. */
  get anchor() {
    const { top } = this.#view();
    const isInSight = (node) => node.getBoundingClientRect().bottom > top + 1;
    const pair = [...(this.blocks.find(isInSight)?.children ?? [])].find(isInSight);
    if (!pair) return { segment: 0, share: 0 };
    const box = pair.getBoundingClientRect();
    return { segment: Number(pair.dataset.segment), share: (top - box.top) / box.height };
  }

  set anchor({ segment, share }) {
    if (!this.pairs[segment]) return;
    this.#layOut(segment);
    const { top, height } = this.pairs[segment].getBoundingClientRect();
    if (segment > 0 || share > 0) this.main.scrollTop += top + share * height - this.#view().top;
    else this.main.scrollTop = 0; // with the heading
  }
}
