// Making elements. Whatever the program has named reaches the page only as text nodes.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId('chart').namespaceURI, tag), attributes, children);

const FONTS = {strong: '600 12px', plain: '12px', minor: '11px', caption: '600 11px'};
const FONT_FAMILY = getComputedStyle(document.body).fontFamily;
const gauge = document.createElement('canvas').getContext('2d');
const textWidths = new Map();

function textWidth(text, style) {
  const key = style + text;
  if (!textWidths.has(key)) {
    gauge.font = `${FONTS[style]} ${FONT_FAMILY}`;
    textWidths.set(key, gauge.measureText(text).width);
  }
  return textWidths.get(key);
}

// As much of the text as fits, or nothing if that would be too little to read.
function shorten(text, style, room) {
  if (textWidth(text, style) <= room + 0.5) return text;
  const letters = [...text];
  for (let n = Math.floor(letters.length * room / textWidth(text, style)); n >= 2; n--) {
    const part = letters.slice(0, n).join('') + '…';
    if (textWidth(part, style) <= room) return part;
  }
  return '';
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

// With enough digits to tell apart times that differ by `step`.
function formatTime(nanoseconds, step = nanoseconds / 100) {
  const [unit, name] = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [0, 'ns']]
      .find(([size]) => nanoseconds >= size);
  if (unit === 0) return nanoseconds < 0.5 ? '0' : `${Math.round(nanoseconds)} ${name}`;
  const digits = clamp(Math.ceil(Math.log10(unit / step)), 0, Math.log10(unit));
  return `${Number((nanoseconds / unit).toFixed(digits))} ${name}`;
}

// The index of the first item that passes, where all later ones do too.
function firstThat(items, passes) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle; else low = middle + 1;
  }
  return low;
}
