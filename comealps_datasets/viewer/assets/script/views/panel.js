// Beside the text: the chosen mention, its antecedent and its chain; or, with nothing pinned, the chains.

class Panel {
  #members = one("#members");
  #rows = new Map(); // by mention
  #listed = []; // what `#members` was made from
  #chosen;

  constructor() {
    moveWithArrows(this.#members, "button");
  }

  render({ doc, mention, from, filter, isPinned, state: { chain, side } }) {
    const chains = doc?.chains(side) ?? new Map();
    const members = isPinned ? chains.get(chain) : [];
    const size = isPinned
      ? counted(members.length, chain ? "mention" : "unlinked pronoun")
      : counted(chains.size - chains.has(0), "chain");
    fill(one("#panel-head h2"), [chain > 0 && this.#chip(chain), size]);
    const hint = "The annotations are automatic. Choose a mention to see its antecedent, or press\u00a0? for the keys.";
    fill(
      one("#details"),
      mention
        ? [this.#mention(mention, from, filter), this.#antecedent(mention)]
        : [!chain && chains.size > 0 && element("p", { class: "hint" }, hint)],
    );
    const listed = isPinned ? [doc, chain, side, filter] : [doc, null];
    if (listed.some((value, index) => value !== this.#listed[index])) {
      this.#listed = listed;
      this.#rows = new Map(members.map((member) => [member, this.#memberRow(member, filter)]));
      const rank = (some) => (some[0].chain ? some.length : 0); // the unlinked pronouns come last
      const bySize = () => [...chains.values()].sort((a, b) => rank(b) - rank(a));
      fill(this.#members, isPinned ? [...this.#rows.values()] : bySize().map((some) => this.#chainRow(some)));
      this.#members.scrollTop = 0;
    }
    setStop(this.#members, this.#rows.get(mention) ?? this.#members.firstChild, Boolean(mention));
    if (mention !== this.#chosen) one("#panel").scrollTop = 0;
    this.#chosen = mention;
  }

  #chip(chain) {
    return element("span", { class: "chip", title: `Chain ${chain}`, style: hueOf(chain) }, chain);
  }

  #words(mention, side) {
    const mark = mention[side];
    if (mark) return element("bdi", { lang: mention.doc[side].lang, dir: mark.direction }, markText(mark));
    return element("i", {}, side === "source" ? "none" : "not projected");
  }

  #sides(mention, hasConfidence) {
    const row = (side) => {
      const confidence = hasConfidence && mention[side]?.confidence?.toFixed(2);
      const facts = [mention[side]?.features, confidence && `confidence ${confidence}`].filter(Boolean);
      return [
        element("dt", {}, languageName(mention.doc[side].lang)),
        element("dd", {}, this.#words(mention, side), facts.map((fact) => element("small", {}, fact))),
      ];
    };
    return element("dl", {}, SIDES.flatMap(row));
  }

  #button(action, label, key) {
    const hint = element("kbd", { "aria-hidden": true }, key);
    return element("button", { type: "button", "data-action": action }, element("span", {}, label), hint);
  }

  #mention(mention, from, filter) {
    const speaker = mention.doc.speakers[mention.segment];
    const facts = [`segment ${mention.segment}`, speaker && `said by ${speaker}`].filter(Boolean).join(", ");
    const notes = [...remarks(mention), !filter.keeps(mention) && "It does not pass the filters."];
    return element(
      "section",
      { id: "chosen" },
      from && this.#button("back", `Back to ${quoted(from.marks[0].text)} in segment ${from.segment}`, "b"),
      element("h3", { title: mention.id }, element("b", {}, kindName(mention)), " ", facts),
      this.#sides(mention, true),
      notes.filter(Boolean).map((note) => element("p", { class: "remark" }, note)),
    );
  }

  #antecedent(mention) {
    const { antecedent, reliability } = mention;
    if (!antecedent) return element("p", { class: "hint" }, whyNoAntecedent(mention));
    const rating =
      reliability === null
        ? [element("i", {}, "not rated")]
        : [reliability.toFixed(2), element("meter", { value: reliability, "aria-hidden": true })];
    const facts = this.#sides(antecedent, false);
    facts.append(element("dt", {}, "Reliability"), element("dd", { id: "rating" }, rating));
    return element(
      "section",
      { id: "antecedent" },
      element("h3", {}, element("b", {}, "Antecedent"), " ", distanceTo(antecedent, mention)),
      facts,
      this.#button("antecedent", "Go to the antecedent", "a"),
    );
  }

  #memberRow(mention, filter) {
    const classes = filter.keeps(mention) ? "member" : "member faint";
    const cell = (side) => {
      const features = mention[side]?.features;
      const glossed = features && element("abbr", { title: features }, gloss(features));
      return element("span", {}, this.#words(mention, side), glossed);
    };
    return element(
      "button",
      { type: "button", tabindex: -1, class: classes, "data-mention": mention.id },
      element("small", {}, mention.segment),
      SIDES.map(cell),
    );
  }

  #chainRow(members) {
    const named = members.find(({ source, type }) => source && type !== "pronoun") ?? members[0];
    return element(
      "button",
      { type: "button", tabindex: -1, class: "chain", "data-mention": members[0].id },
      named.chain
        ? [this.#chip(named.chain), this.#words(named, named.marks[0].side)]
        : element("i", {}, "Unlinked pronouns"),
      element("small", { "aria-label": counted(members.length, "mention") }, members.length),
    );
  }
}
