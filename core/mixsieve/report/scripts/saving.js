// Saving figures and tables as files.

function download(name, ending, address) {
  const stem = name.replace(/[^\p{L}\p{N}-]+/gu, "_").replace(/^_|_$/g, "").slice(0, 80);
  html("a", { href: address, download: `${stem}.${ending}` }).click();
}

function saveText(name, ending, type, text) {
  const address = URL.createObjectURL(new Blob([text], { type }));
  download(name, ending, address);
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

const saveDrawing = (name, drawing) => saveText(name, "svg", "image/svg+xml", new XMLSerializer().serializeToString(drawing));

/** A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
const textCell = (text) => `"${text.replace(/^(?=\s*[=+@-])/, "'").replaceAll('"', '""')}"`;

function saveTable(name, columns, rows) {
  const cell = (column, row) => (column.numeric ? column.text(row).replace(/^[+<]/, "") : textCell(column.text(row)));
  const lines = [columns.map(({ header }) => textCell(header)), ...rows.map((row) => columns.map((column) => cell(column, row)))];
  // Excel reads a file as UTF-8 only if it starts with this mark.
  saveText(name, "csv", "text/csv", `\ufeff${lines.map((cells) => cells.join(",")).join("\r\n")}\r\n`);
}

function offerStillFigures() {
  for (const figure of all("figure[data-name]")) {
    const save = () => download(figure.dataset.name, "svg", figure.querySelector("img").src);
    figure.querySelector("figcaption").append(" ", button(words.saveFigure, save, "link live"));
  }
}
