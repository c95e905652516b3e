// The list of documents.

const SCREENFUL = 50; // rows, on a tall screen

class DocumentList {
  #list = one("#documents");

  constructor(docs) {
    this.docs = docs;
    this.links = docs.map((doc) =>
      element(
        "a",
        { href: toAddress({ doc: doc.id }), tabindex: -1, title: doc.title && doc.id, "data-doc": doc.index },
        element("bdi", {}, doc.name),
        element("small", {}),
      ),
    );
    fill(this.#list, this.links);
    moveWithArrows(this.#list, "a:not([hidden])");
  }

  /** A search leaves out the documents that it does not find. A filter only counts. */
  narrow(search, filter) {
    const listed = new Set(search.listed);
    for (const doc of this.docs) {
      const link = this.links[doc.index];
      if (link.hidden === listed.has(doc)) link.hidden = !listed.has(doc);
      if (link.hidden) continue;
      const hits = search.counts[doc.index];
      const counts = [
        search.isActive && (hits ? counted(hits, "hit") : "found in its id or details"),
        filter.isActive && `${number(filter.count(doc))} of ${counted(doc.entries.length, "mention")}`,
      ].filter(Boolean);
      const facts = (counts.length ? counts : documentFacts(doc)).join(" · ");
      if (link.lastChild.textContent !== facts) link.lastChild.textContent = facts;
    }
    const all = counted(this.docs.length, "document");
    one("#found").textContent = search.isActive ? `${number(listed.size)} of ${all}` : all;
  }

  setCurrent(doc) {
    const listed = this.links.filter((link) => !link.hidden);
    const at = listed.indexOf(this.links[doc?.index]);
    // The rows above it get their real heights, or they would push it out of sight after it was scrolled to.
    for (const link of listed.slice(Math.max(at - SCREENFUL, 0), at + 1)) link.classList.add("laid-out");
    setStop(this.#list, listed[Math.max(at, 0)], at >= 0);
  }

  focus() {
    this.#list.querySelector("[tabindex='0']")?.focus();
  }
}
