// Finding text as people type it: in any case, without accents, with the keyboard's own punctuation, and with
// or without spaces wherever they do not part two words.

const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c2\u0610-\u061a\u0640\u064b-\u065f\u0670\p{Cf}]/gu;
const TYPED_AS = new Map(
  Object.entries({
    "'": "‘’‚‛ʼ´′‹›",
    '"': "“”„‟«»「」『』",
    "-": "‐‑‒–—―−",
    ".": "。",
    ",": "、",
    ss: "ß",
    oe: "œ",
    ae: "æ",
    o: "ø",
    l: "ł",
    d: "đ",
    i: "ı",
    σ: "ς",
  }).flatMap(([typed, characters]) => [...characters].map((character) => [character, typed])),
);
const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"];
const IN_WORD = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED_SCRIPTS.map((name) => `\\p{scx=${name}}`).join("")}]]`;
const IS_IN_WORD = new RegExp(IN_WORD, "v");

const foldedCharacters = new Map();

function foldCharacter(character) {
  if (!foldedCharacters.has(character)) {
    const lower = character.toLowerCase();
    const bare = TYPED_AS.get(lower) ?? lower.normalize("NFKD").replace(ACCENTS, "").normalize().toLowerCase();
    foldedCharacters.set(character, bare);
  }
  return foldedCharacters.get(character);
}

/** Each character is folded by itself, so a place in the result leads back to one in `text`. */
const fold = (text) => text.replace(/[^\0-\x7f]/gu, foldCharacter).toLowerCase();

/** For folded text; null if the query is blank. */
function searchPattern(query, isWhole) {
  const parts = [...fold(query.normalize()).trim().matchAll(/(\s*)(\S)/gu)];
  if (!parts.length) return null;
  const inWord = parts.map(([, , character]) => IS_IN_WORD.test(character));
  const pattern = parts.map(([, space, character], index) => {
    const gap = inWord[index - 1] && inWord[index] ? space && "\\s+" : "\\s*";
    return `${index ? gap : ""}\\u{${character.codePointAt(0).toString(16)}}`;
  });
  // After the first character, where it is tested only at likely places.
  if (isWhole && inWord[0]) pattern[0] += `(?<!${IN_WORD}.)`;
  if (isWhole && inWord.at(-1)) pattern.push(`(?!${IN_WORD})`);
  return new RegExp(pattern.join(""), "gv");
}

/** The stretches of `text` that match, in code points. */
function matchesIn(text, pattern) {
  const matches = [...fold(text).matchAll(pattern)];
  if (!matches.length) return [];
  const characters = [...text];
  const origins = characters.flatMap((character, index) => Array(fold(character).length).fill(index));
  return matches.map(({ index, 0: found }) => {
    const [start, last] = [origins[index], origins[index + found.length - 1]];
    // It takes in a combining accent after its last letter.
    return { start, end: Math.max(last + 1, origins[index + found.length] ?? characters.length) };
  });
}

const foldedDocs = new Map();

/** A zero byte parts the segments, and no hit runs across it. */
function foldedDoc(doc) {
  if (!foldedDocs.has(doc)) {
    const text = fold([...doc.source.segments, ...doc.target.segments].join("\0"));
    const flags = Object.values(doc.flags).flat();
    const about = fold([doc.id, doc.title, ...doc.about, ...new Set([...doc.speakers, ...flags])].join("\0"));
    foldedDocs.set(doc, { text, about });
  }
  return foldedDocs.get(doc);
}

/** Folds the documents a little at a time, so that the first search need not. */
function prepareSearch(docs, next = 0) {
  const until = performance.now() + 8;
  while (next < docs.length && performance.now() < until) foldedDoc(docs[next++]);
  if (next < docs.length) setTimeout(prepareSearch, 0, docs, next);
}

class Search {
  #hits = new Map();

  constructor(docs, { q, whole }) {
    this.pattern = searchPattern(q, whole);
    this.isActive = this.pattern !== null;
    this.counts = docs.map((doc) => (this.isActive ? this.#count(foldedDoc(doc).text) : 0));
    this.total = this.before(docs.length);
    this.listed = docs.filter((doc) => !this.isActive || this.counts[doc.index] || this.#count(foldedDoc(doc).about));
  }

  #count(text) {
    let count = 0;
    while (this.pattern.test(text)) count++;
    return count;
  }

  /** How many hits the documents before this one have. */
  before(index) {
    return this.counts.slice(0, index).reduce((sum, count) => sum + count, 0);
  }

  /** In reading order. */
  hits(doc) {
    if (!this.counts[doc?.index]) return [];
    if (!this.#hits.has(doc)) {
      const inCell = (side, segment) =>
        matchesIn(doc[side].segments[segment], this.pattern).map((match) => ({ ...match, side, segment }));
      const hits = doc.source.segments.flatMap((_, segment) => SIDES.flatMap((side) => inCell(side, segment)));
      this.#hits.set(doc, hits);
    }
    return this.#hits.get(doc);
  }
}
