// Which way text runs. `dir="auto"` goes by the first letter, and so turns around an Arabic sentence that opens
// with "NASA".

const RTL_BLOCKS = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufeff\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const RTL_LETTER = new RegExp(`[\\p{L}&&${RTL_BLOCKS}]`, "v");
const LTR_LETTER = new RegExp(`[\\p{L}--${RTL_BLOCKS}]`, "v");

/** A quarter of the words is enough, since a Hebrew post can be mostly user names, addresses and code. */
function mainDirection(segments) {
  const text = segments.join(" ");
  if (!RTL_LETTER.test(text)) return "ltr";
  const words = text.split(/\s+/);
  return 4 * words.filter((word) => RTL_LETTER.test(word)).length >= words.length ? "rtl" : "ltr";
}

/** That of its letters if they agree, or else that of the text around it. */
function directionOf(text, around) {
  const isRtl = RTL_LETTER.test(text);
  return isRtl === LTR_LETTER.test(text) ? around : isRtl ? "rtl" : "ltr";
}
