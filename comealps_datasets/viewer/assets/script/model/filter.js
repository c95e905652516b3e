// Which mentions are drawn.

const PRONOUN_TYPES = ["personal", "possessive", "reflexive", "relative", "demonstrative"];

/** The choices of "Show", by their names in the address: a label, and the test of a mention. */
const KINDS = new Map([
  ["all", ["All mentions", () => true]],
  ["pronoun", ["Pronouns", (mention) => mention.type === "pronoun"]],
  ...PRONOUN_TYPES.map((type) => [type, [`Pronouns: ${type}`, (mention) => mention.pronounType === type]]),
  ["unlinked", ["Pronouns in no chain", (mention) => !mention.chain]],
  ["name", ["Names", (mention) => mention.type === "name"]],
  ["nominal", ["Nominals", (mention) => mention.type === "nominal"]],
  ["doubtful", ["Rated under 0.50", ({ reliability }) => reliability !== null && reliability < 0.5]],
  ["unprojected", ["Not projected", (mention) => mention.isUnprojected]],
  ["zero", ["Zeros", (mention) => Boolean(mention.target?.isZero)]],
  ["target-only", ["Target-only", (mention) => !mention.source]],
  ["amended", ["Amended", (mention) => mention.marks.some((mark) => mark.isAmended)]],
  ["flagged", ["In flagged segments", ({ doc, segment }) => segment in doc.flags]],
]);

class Filter {
  constructor({ show, reliability, confidence }) {
    Object.assign(this, { isOfKind: KINDS.get(show)[1], reliability, confidence });
    this.isActive = show !== "all" || reliability > 0 || confidence > 0;
  }

  /** Above 0, a mention without a rating goes, as in `mention_view`; a mark without a confidence stays. */
  draws({ mention, confidence }) {
    return (
      this.isOfKind(mention) && (mention.reliability ?? 0) >= this.reliability && (confidence ?? 1) >= this.confidence
    );
  }

  keeps(mention) {
    return mention.marks.some((mark) => this.draws(mark));
  }

  count(doc) {
    return this.isActive ? doc.mentions.filter((mention) => this.keeps(mention)).length : doc.entries.length;
  }
}
