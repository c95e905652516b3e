// The documents, as payload.py writes them. A mention has a mark on one side or both, and a mark is a
// stretch of a segment, in code points. Unlinked pronouns count as mentions, with the chain 0.

const FIELDS = ["id", "chain", "type", "source", "target", "projection", "pronounType", "link", "reliability"];
const SIDES = ["source", "target"];
const otherSide = (side) => (side === "source" ? "target" : "source");

/** Compares two marks or hits by where they start. A segment's source is read before its target. */
const readingOrder = (a, b) =>
  a.segment - b.segment || SIDES.indexOf(a.side) - SIDES.indexOf(b.side) || a.start - b.start;

class Mark {
  constructor(mention, side, [segment, start, end, confidence, amended, features]) {
    this.mention = mention;
    this.side = side;
    this.segment = segment;
    this.start = start;
    this.end = end;
    this.confidence = confidence;
    this.isAmended = Boolean(amended);
    this.features = features;
    this.isZero = start === end;
  }

  #characters(start, end) {
    return [...this.mention.doc[this.side].segments[this.segment]].slice(start, end);
  }

  get text() {
    return this.#characters(this.start, this.end).join("");
  }

  /** Digits run with the letters before them, as the 9 of "Max 9" does in Hebrew. */
  get direction() {
    const hasLetter = (text) => /\p{L}/u.test(text);
    const before = () => this.#characters(0, this.start).findLast(hasLetter) ?? "";
    const letters = this.isZero || hasLetter(this.text) ? this.text : before();
    return directionOf(letters, this.mention.doc.direction(this.side));
  }
}

class Mention {
  constructor(doc, entry) {
    this.doc = doc;
    FIELDS.forEach((field, index) => (this[field] = entry[index]));
    for (const side of SIDES) this[side] &&= new Mark(this, side, this[side]);
    this.marks = [this.source, this.target].filter(Boolean);
    this.segment = this.marks[0].segment;
    this.isUnprojected = this.projection !== null && this.projection !== "projected";
  }

  /** On `side`, or else on the other. */
  mark(side) {
    return this[side] ?? this.marks[0];
  }

  /** A target-only mention has no stored link, so it gets one by the same rule: a noun, or else any mention. */
  get antecedent() {
    if (this.source) return this.doc.mentions[this.link];
    const chain = this.doc.inOrder("target").filter((mention) => mention.chain === this.chain);
    const earlier = chain.slice(0, chain.indexOf(this));
    return earlier.findLast(({ type }) => type === "name" || type === "nominal") ?? earlier.at(-1);
  }
}

class Doc {
  #mentions;
  #orders = {};
  #directions = {};

  constructor(data, index) {
    Object.assign(this, data, { index, name: data.title || data.id, size: data.source.segments.length });
  }

  /** Made when first needed, so that a page of a thousand documents opens as quickly as one of ten. */
  get mentions() {
    return (this.#mentions ??= this.entries.map((entry) => new Mention(this, entry)));
  }

  direction(side) {
    return (this.#directions[side] ??= mainDirection(this[side].segments));
  }

  find(id) {
    return id ? this.mentions.find((mention) => mention.id === id) : undefined;
  }

  /** As `side` reads. Mentions that it lacks come last in their segment. */
  inOrder(side) {
    const start = (mention) => mention[side]?.start ?? Number.MAX_SAFE_INTEGER;
    const length = (mention) => (mention[side]?.isZero ? Infinity : (mention[side]?.end ?? 0));
    return (this.#orders[side] ??= this.mentions.toSorted(
      (a, b) => a.segment - b.segment || start(a) - start(b) || length(b) - length(a) || 0,
    ));
  }

  /** The mentions of each chain, by its number. */
  chains(side) {
    return Map.groupBy(this.inOrder(side), (mention) => mention.chain);
  }
}
