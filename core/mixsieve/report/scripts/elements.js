// Elements, words and numbers. All text enters the page here, and only as text nodes or attribute values.

const words = JSON.parse(document.body.dataset.words);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

function svg(tag, attributes = {}, ...children) {
  // XML cannot hold these characters.
  const printable = (child) => (typeof child === "string" ? child.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ") : child);
  const plain = Object.fromEntries(Object.entries(attributes).map(([name, value]) => [name, printable(value)]));
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), plain, children.map(printable));
}

const button = (text, onclick, kind = "plain") => html("button", { type: "button", class: kind, onclick }, text);
const labelled = (text, control) => html("label", {}, html("span", {}, text), control);
const searchBox = (hint, oninput) => html("input", { type: "search", placeholder: hint, "aria-label": hint, oninput });

/** `options` are pairs of a value and its text. */
const menu = (options, onchange) => html("select", { onchange }, options.map(([value, text]) => html("option", { value }, text)));

const say = (sentence, ...parts) => sentence.replace(/\{\}/g, () => parts.shift());
const thousands = (number) => number.toLocaleString("en-US");
const withMinus = (text) => text.replaceAll("-", "−");
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

// These round as tables.py does, and give nothing for a missing number.
const fixed = (number) => (Number.isNaN(number) ? "" : number.toFixed(2));

function changeText(number, { signed, slope }) {
  if (Number.isNaN(number)) return "";
  return (signed && number >= 0 ? "+" : "") + (slope ? number.toPrecision(3) : number.toFixed(2));
}

function shareText(log10) {
  if (Number.isNaN(log10)) return "";
  if (log10 <= -300) return "<1e-300";
  return log10 >= -3 ? (10 ** log10).toPrecision(2) : (10 ** log10).toExponential(1).replace(/e-(\d)$/, "e-0$1");
}
