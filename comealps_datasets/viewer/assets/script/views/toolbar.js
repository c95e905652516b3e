// The search box and the filters, and the parts of the page that fold away.

const SLIDERS = ["reliability", "confidence"];

class Toolbar {
  constructor(docs) {
    fill(one("#show"), [...KINDS].map(([value, [label]]) => element("option", { value }, label)));
    // Older versions of the dataset lack these, and some resolvers are not rated.
    const has = (field, test = (value) => value !== null) =>
      docs.some((doc) => doc.entries.some((entry) => test(entry[FIELDS.indexOf(field)])));
    this.hasRatings = has("reliability");
    this.lacking = [
      ...(has("pronounType") ? [] : PRONOUN_TYPES),
      ...(has("chain", (chain) => !chain) ? [] : ["unlinked"]),
      ...(this.hasRatings ? [] : ["doubtful"]),
    ];
    one("#reliability").disabled = !this.hasRatings;
    for (const option of one("#show").options) option.disabled = this.lacking.includes(option.value);
  }

  render({ doc, state, search, filter }) {
    if (one("#search").value !== state.q) one("#search").value = state.q;
    one("#hit-tools").hidden = !search.isActive;
    one("#whole").setAttribute("aria-pressed", Boolean(state.whole));
    const place = state.hit ? `${number(search.before(doc.index) + state.hit)} of ` : "";
    one("#hits").value = search.total ? place + counted(search.total, "hit") : "No hits";

    one("#show").value = state.show;
    for (const name of SLIDERS) {
      one(`#${name}`).value = state[name];
      one(`#${name}-value`).textContent = one(`#${name}`).disabled ? "not rated" : state[name].toFixed(2);
    }
    one("#reset").hidden = !filter.isActive;
    one("[data-action=toggleFilters]").classList.toggle("active", filter.isActive);
    const kept = doc && filter.isActive ? `${number(filter.count(doc))} of ` : "";
    one("#shown").value = doc ? kept + counted(doc.entries.length, "mention") : "";
  }
}

/** A part of the page with a button that folds it. It starts unfolded wherever `roomy` matches. */
class Fold {
  constructor(id, roomy) {
    this.part = one(`#${id}`);
    this.button = one(`[aria-controls=${id}]`);
    this.room = matchMedia(roomy);
    this.room.addEventListener("change", () => this.set(this.room.matches));
    this.set(this.room.matches);
  }

  get isOpen() {
    return !this.part.hidden;
  }

  set(isOpen) {
    this.part.hidden = !isOpen;
    this.button.setAttribute("aria-expanded", isOpen);
  }

  /** Folds it if it is in the text's way. Returns whether it was. */
  makeWay() {
    const isInTheWay = this.isOpen && !this.room.matches;
    if (isInTheWay) this.set(false);
    return isInTheWay;
  }
}
