// The dataset's codes and numbers, in words.

const NOT_PROJECTED = {
  dropped: "The translation leaves this pronoun out. ∅ shows where it would stand.",
  unaligned: "Not projected: no word of the translation was found to stand for it.",
  function_word: "Not projected: only a function word, such as an article or a preposition, stands for it.",
  collision: "Not projected: another mention took the same words of the translation.",
  low_confidence: "Not projected: it was under the least confidence that was asked for, or the aligners disagreed.",
};
const FLAGS = {
  bad_source: "The corpus marks this source segment as faulty.",
  poor_alignment: "These two segments may not be translations of each other.",
};
const GLOSSES = { masculine: "M", feminine: "F", neuter: "N", common: "C", singular: "SG", plural: "PL" };

const spaced = (code) => code.replaceAll("_", " ");
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const quoted = (text) => `“\u2068${text}\u2069”`; // isolated, since it may run from right to left
const flagSentence = (flag) => FLAGS[flag] ?? `Flagged: ${spaced(flag)}.`;
const markText = (mark) => (mark.isZero ? "∅" : mark.text);
const gloss = (features) => features.split(" ").map((value) => GLOSSES[value] ?? value).join(".");

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code; // a document that was made by hand may have any code
  }
}

function kindName({ type, pronounType }) {
  return pronounType ? `${pronounType} pronoun` : (type ?? "mention");
}

function documentFacts({ about, size, flags }) {
  const flagged = Object.keys(flags).length;
  return [...about, counted(size, "segment"), ...(flagged ? [`${number(flagged)} flagged`] : [])];
}

function distanceTo(antecedent, mention) {
  const distance = mention.segment - antecedent.segment;
  return distance ? `${counted(distance, "segment")} up` : "in the same segment";
}

function whyNoAntecedent({ chain }) {
  if (chain) return "It opens its chain, so it has no antecedent.";
  return "It is in no chain: it refers to nothing, like a dummy “it”, or its antecedent was not found.";
}

/** What is unusual about a mention, a sentence each. */
function remarks(mention) {
  const { doc, segment, source, projection, isUnprojected } = mention;
  const amended = mention.marks.filter((mark) => mark.isAmended).map((mark) => languageName(doc[mark.side].lang));
  return [
    !source && "Only the translation has this mention.",
    source && !projection && "This dataset was built without projecting mentions.",
    isUnprojected && (NOT_PROJECTED[projection] ?? `Not projected: ${spaced(projection)}.`),
    amended.length > 0 && `Amended: a correction added or changed it in the ${amended.join(" and the ")}.`,
    ...(doc.flags[segment] ?? []).map(flagSentence),
  ].filter(Boolean);
}

/** For a tooltip and a screen reader. */
function summary(mark) {
  const { mention, confidence, features } = mark;
  const facts = [
    mention.chain ? `chain ${mention.chain}` : "in no chain",
    kindName(mention),
    features,
    confidence !== null && `confidence ${confidence.toFixed(2)}`,
    mention.reliability !== null && `reliability ${mention.reliability.toFixed(2)}`,
  ];
  return [`${quoted(markText(mark))}: ${facts.filter(Boolean).join(", ")}.`, ...remarks(mention)].join("\n");
}
