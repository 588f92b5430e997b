// The explorer of genes: the search, the filters, the table, and the two plots that follow them.

/** The genes that a text names, best match first; among equals, as in `ranked`. Of a pasted list, also what none is called. */
function searcher({ genes }) {
  let lowered;
  return (text, ranked) => {
    lowered ??= [genes.symbols, genes.ids, genes.about?.cells ?? []].map((cells) => cells.map((cell) => cell.toLowerCase()));
    const [symbols, ids, about] = lowered;
    const split = (whole) => whole.split(/[\s,;]+/).filter(Boolean);
    const query = text.toLowerCase();
    const terms = split(query);
    const listed = new Set(terms);
    const [exact, starting, holding, pasted] = [[], [], [], []];
    for (const gene of ranked) {
      const [symbol, id, name = ""] = [symbols[gene], ids[gene], about[gene]];
      if (listed.has(symbol) || listed.has(id)) pasted.push(gene);
      if (symbol === query || id === query) exact.push(gene);
      else if (symbol.startsWith(query)) starting.push(gene);
      else if (terms.every((term) => symbol.includes(term) || id.includes(term) || name.includes(term))) holding.push(gene);
    }
    const known = new Set(pasted.flatMap((gene) => [symbols[gene], ids[gene]]));
    const unknown = [...new Set(split(text))].filter((term) => !known.has(term.toLowerCase()));
    const found = exact.concat(starting, holding);
    // Both words of "IL6 IL6R" are in the one symbol IL6R, and yet it is a list.
    const isList = !exact.length && (!found.length || (listed.size > 1 && !unknown.length));
    return isList ? { found: pasted, unknown } : { found, unknown: [] };
  };
}

function geneColumns(data, comparison) {
  const { genes } = data;
  const of = (values) => (gene) => values[gene];
  const call = (gene) => (comparison.rank[gene] ? decoded(comparison.call, gene) : say(words.untested, decoded(comparison.outcome, gene)));
  return [
    textColumn(words.gene, "id", (gene) => geneLabel(data, gene)),
    genes.symbols.some((symbol, gene) => symbol && symbol !== genes.ids[gene]) && textColumn(words.id, "code", of(genes.ids)),
    genes.about && textColumn(genes.about.header, "about", of(genes.about.cells)),
    numberColumn(words.change, "", of(comparison.change), (change) => changeText(change, comparison)),
    numberColumn(words.mean, "minor", of(comparison.mean), fixed),
    comparison.statistic && numberColumn(words.statistic, "", of(comparison.statistic), fixed),
    comparison.p && numberColumn(words.p, "minor", of(comparison.p), shareText),
    comparison.q && numberColumn(words.q, "", of(comparison.q), shareText),
    comparison.q && textColumn(words.significant, "verdict", call),
    genes.often && numberColumn(words.often, "minor", of(genes.often), fixed),
  ];
}

const GENE_FILTERS = {
  all: () => true,
  tested: ({ rank }, gene) => rank[gene],
  significant: ({ significant }, gene) => significant[gene],
  up: ({ significant, change }, gene) => significant[gene] && change[gene] > 0,
  down: ({ significant, change }, gene) => significant[gene] && change[gene] < 0,
};

class GeneExplorer {
  #place = 0;
  #ranked = [];
  #list = null;
  #chosen = null;
  #search = searchBox(words.search, () => this.#find());
  #filter = menu(Object.keys(GENE_FILTERS).map((name) => [name, words[name]]), () => this.#fill());
  #least = html("input", { type: "number", min: 0, step: "any", placeholder: 0, oninput: () => this.#fill() });
  #notice = html("p", { class: "notice", role: "status" });
  #volcano = html("figure", { class: "volcano" });
  #panel = html("div", { class: "panel" });
  #table = new LiveTable((gene) => this.openGene(gene));

  constructor(data, element) {
    [this.data, this.element, this.matches] = [data, element, searcher(data)];
    element.append(
      this.#search,
      this.#notice,
      html("div", { class: "pair" }, this.#volcano, this.#panel),
      html("div", { class: "controls" }, labelled(words.show, this.#filter), labelled(words.leastChange, this.#least)),
      this.#table.element,
    );
    let width = element.clientWidth;
    new ResizeObserver(() => {
      if (!element.clientWidth || element.clientWidth === width) return;
      width = element.clientWidth;
      requestAnimationFrame(() => this.#draw());
    }).observe(element);
  }

  get #comparison() {
    return this.data.comparisons[this.#place];
  }

  showComparison(place) {
    this.#place = place;
    const { rank, signed, q } = this.#comparison;
    const [tested, others] = [[], []];
    rank.forEach((own, gene) => (own ? (tested[own - 1] = gene) : others.push(gene)));
    this.#ranked = tested.concat(others);
    for (const option of this.#filter.options) {
      option.disabled = { significant: !q, up: !q || !signed, down: !q || !signed }[option.value] ?? false;
    }
    if (this.#filter.selectedOptions[0].disabled) this.#filter.value = "all";
    this.#fill();
    this.#draw();
  }

  openGene(gene) {
    this.#chosen = gene;
    this.#draw();
    this.#panel.scrollIntoView({ block: "nearest" });
  }

  openList(title, genes) {
    this.#list = { title, genes: new Set(genes) };
    [this.#search.value, this.#filter.value, this.#least.value, this.#chosen] = ["", "all", "", null];
    this.#fill();
    this.#draw();
    this.element.scrollIntoView();
    this.#notice.querySelector("button").focus({ preventScroll: true });
  }

  /** A search is of all the genes, so it closes an open list. */
  #find() {
    [this.#list, this.#chosen] = [null, null];
    this.#fill();
    this.#draw();
  }

  #fill() {
    const [comparison, list, text] = [this.#comparison, this.#list, this.#search.value.trim()];
    const [passes, least] = [GENE_FILTERS[this.#filter.value], Number(this.#least.value)];
    const { found, unknown } = text ? this.matches(text, this.#ranked) : { found: this.#ranked, unknown: [] };
    this.found = list ? found.filter((gene) => list.genes.has(gene)) : found;
    const rows = this.found.filter((gene) => passes(comparison, gene) && (!least || Math.abs(comparison.change[gene]) >= least));
    this.#table.show(geneColumns(this.data, comparison), rows, `${list?.title ?? words.genesFile} ${comparison.name}`);
    this.#notice.replaceChildren();
    if (!this.found.length) this.#notice.append(say(words.noGene, shortened(text, 200)));
    else if (unknown.length) this.#notice.append(say(words.notFound, unknown.join(", ")));
    if (list) {
      const close = () => {
        this.#find();
        this.#search.focus();
      };
      this.#notice.append(say(words.inList, list.title, thousands(list.genes.size)), " ", button(words.closeList, close));
    }
  }

  #draw() {
    const gene = this.#chosen ?? this.found[0];
    if (gene === undefined) this.#panel.replaceChildren();
    else drawGene(this.#panel, this.data, this.#place, gene);
    drawVolcano(this.#volcano, {
      comparison: this.#comparison,
      ranked: this.#ranked,
      label: (each) => geneLabel(this.data, each),
      ringed: this.#list?.genes,
      chosen: gene,
      choose: (each) => this.openGene(each),
    });
  }
}
