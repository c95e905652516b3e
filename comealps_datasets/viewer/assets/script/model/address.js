// All that the page shows follows from one state, and the address holds it. docs/viewer.md lists the keys.

const NO_PLACE = { mention: "", chain: 0, from: "", hit: 0, segment: -1 };
const NO_FILTER = { show: "all", reliability: 0, confidence: 0 };
const BLANK_STATE = { doc: "", ...NO_PLACE, side: "source", q: "", whole: 0, ...NO_FILTER };

function toAddress(state) {
  return `#${new URLSearchParams(Object.entries(state).filter(([key, value]) => value !== BLANK_STATE[key]))}`;
}

/** The state, and a sentence for each part of the address that makes no sense. */
function fromAddress(address) {
  const isCount = (value) => Number.isInteger(value) && value >= 0;
  const isFraction = (value) => value >= 0 && value <= 1;
  const checks = {
    side: (value) => SIDES.includes(value),
    show: (value) => KINDS.has(value),
    reliability: isFraction,
    confidence: isFraction,
  };
  const [state, problems] = [{ ...BLANK_STATE }, []];
  for (const [key, text] of new URLSearchParams(address.slice(1))) {
    const isNumber = typeof BLANK_STATE[key] === "number";
    const value = isNumber ? Math.round(100 * Number(text)) / 100 : text;
    const isValid = Object.hasOwn(BLANK_STATE, key) && (checks[key]?.(value) ?? (!isNumber || isCount(value)));
    if (isValid) state[key] = value;
    else problems.push(`${quoted(text ? `${key}=${text}` : key)} in the address was not understood.`);
  }
  return { state, problems };
}
