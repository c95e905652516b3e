// The open document: its heading, and its segments side by side.

const GOLDEN_ANGLE = 137.5; // gives neighbouring chains distant hues, however many there are
const BLOCK = 100; // segments; a block that is out of sight costs no layout
const FIRST_BLOCKS = 5; // marked up at once; the rest of a book is plain text until it is scrolled to
const blockOf = (segment) => Math.floor(segment / BLOCK);
const hueOf = (chain) => `--hue: ${(chain * GOLDEN_ANGLE + 110) % 360}`;

class TextView {
  main = one("#text");
  #marks = new WeakMap(); // by span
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
    fill(one("#languages"), doc ? SIDES.map((side) => element("span", {}, languageName(doc[side].lang))) : []);
    fill(one("#pairs"), this.blocks);
    this.main.scrollTop = 0;
  }

  #heading() {
    const { title, id, name, about, size, source } = this.doc;
    const facts = [title && id, ...about, counted(size, "segment")].filter(Boolean);
    return [
      element("h2", { lang: title && source.lang }, element("bdi", {}, name)),
      element("p", {}, facts.map((fact) => element("bdi", {}, fact))),
    ];
  }

  #pair(segment) {
    const { speakers, flags } = this.doc;
    const cell = (side) => {
      const { lang, dir, segments } = this.doc[side];
      return element("p", { class: side, lang, dir }, segments[segment]);
    };
    const isNewTurn = (speakers[segment] ?? null) !== (speakers[segment - 1] ?? null);
    return element(
      "div",
      { class: "pair", "data-segment": segment },
      SIDES.map(cell),
      isNewTurn && element("bdi", { class: "speaker" }, speakers[segment] ?? "Unknown speaker"),
      (flags[segment] ?? []).map((flag) => element("div", { class: "flag" }, flagSentence(flag))),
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
    for (const [stretch, nodes] of markUp(cell, cell.textContent, marks, hits, (mark) => this.#span(mark))) {
      this.pieces.set(stretch, nodes);
      for (const [name, holders] of this.#classes) {
        if (holders.has(stretch)) nodes.forEach((node) => node.classList.add(name));
      }
    }
  }

  #span(mark) {
    const { chain, source, isUnprojected } = mark.mention;
    const span = element("span", {
      class: "mention",
      style: hueOf(chain),
      "data-chain": chain,
      "data-label": `${chain}${source ? "" : "+"}${mark.isAmended ? "✎" : ""}`,
    });
    if (mark.isZero) span.classList.add("zero");
    else if (isUnprojected) span.classList.add("unprojected");
    else if (!source) span.classList.add("target-only");
    this.#marks.set(span, mark);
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

  applyFilter(filter) {
    this.give("filtered", this.marks.filter((mark) => !filter.draws(mark)));
  }

  /** Gives a class to these marks or hits, and takes it from all others. */
  give(name, stretches) {
    const nodes = (some) => [...some].flatMap((stretch) => this.pieces.get(stretch) ?? []);
    for (const node of nodes(this.#classes.get(name) ?? [])) node.classList.remove(name);
    for (const node of nodes(stretches)) node.classList.add(name);
    this.#classes.set(name, new Set(stretches));
  }

  giveChain(name, chain) {
    this.give(name, this.marks.filter((mark) => mark.mention.chain === chain));
  }

  /** The innermost mark that is drawn around `node`, and its span. */
  markAt(node) {
    const span = node.closest(".mention:not(.filtered)");
    return { span, mark: this.#marks.get(span) };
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

  /** Scrolls a mark or a hit to the middle, unless it is in plain sight. */
  reveal(stretch) {
    this.#layOut(stretch.segment);
    const [box, view] = [this.pieces.get(stretch)[0].getBoundingClientRect(), this.#view()];
    if (box.top >= view.top + 8 && box.bottom <= view.bottom - 8) return;
    this.main.scrollTop += Math.min(box.top - view.top - 8, (box.top + box.bottom - view.top - view.bottom) / 2);
  }

  /** The first segment in sight, and how far it is scrolled past. */
  get anchor() {
    const { top } = this.#view();
    const isInSight = (node) => node.getBoundingClientRect().bottom > top + 1;
    const pair = [...(this.blocks.find(isInSight)?.children ?? [])].find(isInSight);
    if (!pair) return { segment: 0, offset: 0 };
    return { segment: Number(pair.dataset.segment), offset: top - pair.getBoundingClientRect().top };
  }

  set anchor({ segment, offset }) {
    if (!this.pairs[segment]) return;
    this.#layOut(segment);
    this.main.scrollTop += this.pairs[segment].getBoundingClientRect().top - this.#view().top + offset;
  }
}
