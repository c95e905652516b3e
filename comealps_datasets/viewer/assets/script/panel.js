// Beside the text: the chosen mention, its antecedent and its chain; or, with nothing pinned, the chains.

class Panel {
  #members = one("#members");
  #rows = new Map(); // by mention
  #listed = []; // what `#members` was made from

  constructor() {
    moveWithArrows(this.#members, "button");
  }

  render({ doc, mention, from, filter, state: { chain, side } }) {
    const chains = doc?.chains(side) ?? new Map();
    const size = chain ? counted(chains.get(chain).length, "mention") : counted(chains.size, "chain");
    fill(one("#panel-head h2"), [chain > 0 && this.#chip(chain), size]);
    const hint = "The annotations are automatic. Choose a mention to see its antecedent, or press\u00a0? for the keys.";
    fill(
      one("#details"),
      mention
        ? [this.#mention(mention, from, filter), this.#antecedent(mention)]
        : [!chain && chains.size > 0 && element("p", { class: "hint" }, hint)],
    );
    const listed = [doc, chain, chain && side, chain && filter];
    if (listed.some((value, index) => value !== this.#listed[index])) {
      this.#listed = listed;
      this.#rows = new Map(chains.get(chain)?.map((member) => [member, this.#memberRow(member, filter)]));
      const bySize = () => [...chains.values()].sort((a, b) => b.length - a.length);
      fill(this.#members, chain ? [...this.#rows.values()] : bySize().map((members) => this.#chainRow(members)));
      this.#members.scrollTop = 0;
    }
    setStop(this.#members, this.#rows.get(mention) ?? this.#members.firstChild, Boolean(mention));
  }

  #chip(chain) {
    return element("span", { class: "chip", title: `Chain ${chain}`, style: hueOf(chain) }, chain);
  }

  #words(mention, side) {
    const { lang, dir } = mention.doc[side];
    if (mention[side]) return element("bdi", { lang, dir }, markText(mention[side]));
    return element("i", {}, side === "source" ? "none" : "not projected");
  }

  #sides(mention, hasConfidence) {
    const row = (side) => {
      const confidence = hasConfidence ? mention[side]?.confidence?.toFixed(2) : null;
      return [
        element("dt", {}, languageName(mention.doc[side].lang)),
        element("dd", {}, this.#words(mention, side), confidence && element("small", {}, `confidence ${confidence}`)),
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
    const notes = [...remarks(mention), !filter.keeps(mention) && "The filters hide this mention."];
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
    if (!antecedent) return element("p", { class: "hint" }, "It opens its chain, so it has no antecedent.");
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
    return element(
      "button",
      { type: "button", tabindex: -1, class: classes, "data-mention": mention.id },
      element("small", {}, mention.segment),
      SIDES.map((side) => this.#words(mention, side)),
    );
  }

  #chainRow(members) {
    const named = members.find(({ source, type }) => source && type !== "pronoun") ?? members[0];
    return element(
      "button",
      { type: "button", tabindex: -1, class: "chain", "data-mention": members[0].id },
      this.#chip(named.chain),
      this.#words(named, named.marks[0].side),
      element("small", { "aria-label": counted(members.length, "mention") }, members.length),
    );
  }
}
