// One segment as nested elements.

/**
 * Fills `cell` with `text`, a span for each mark and a <mark> for each hit. Of two marks that cross, the later
 * is cut into pieces; only its first has the class `opens`, and only its last `closes`.
 * Returns the elements of each mark and hit.
 */
function markUp(cell, text, marks, hits, newSpan) {
  const characters = [...text];
  const pieces = new Map([...marks, ...hits].map((stretch) => [stretch, []]));
  const starting = Map.groupBy(
    // A zero stands before the mentions that start at its place.
    marks.toSorted((a, b) => (b.start === b.end) - (a.start === a.end) || b.end - a.end),
    (mark) => mark.start,
  );
  const places = new Set([0, characters.length, ...[...pieces.keys()].flatMap(({ start, end }) => [start, end])]);
  const open = [];
  const innermost = () => (open.length ? pieces.get(open.at(-1)).at(-1) : cell);
  const add = (stretch, node) => pieces.get(stretch).push(innermost().appendChild(node));
  const enter = (mark) => {
    add(mark, newSpan(mark));
    if (mark.end > mark.start) open.push(mark);
  };

  cell.replaceChildren();
  let [done, nextHit] = [0, 0];
  for (const place of [...places].sort((a, b) => a - b)) {
    const passed = characters.slice(done, place).join("");
    while (hits[nextHit]?.end <= done) nextHit++;
    if (passed && hits[nextHit]?.start <= done) add(hits[nextHit], element("mark", {}, passed));
    else if (passed) innermost().append(passed);
    done = place;
    const ending = open.findIndex((mark) => mark.end === place);
    const continuing = ending < 0 ? [] : open.splice(ending).filter((mark) => mark.end > place);
    for (const mark of [...continuing, ...(starting.get(place) ?? [])]) enter(mark);
  }
  for (const mark of marks) {
    pieces.get(mark)[0].classList.add("opens");
    pieces.get(mark).at(-1).classList.add("closes");
  }
  if (marks.length > 1) setLevels(cell);
  return pieces;
}

/** A span is drawn taller for each level of spans inside it, and a cell's lines make room. */
function setLevels(node) {
  const inner = [...node.children].filter((child) => child.localName === "span");
  const levels = inner.reduce((most, child) => Math.max(most, setLevels(child) + 1), 0);
  if (levels) node.style.setProperty("--levels", levels);
  return levels;
}
