// What part of the run is shown, and what is selected.

const GUTTER = 124;  // for the lanes' names
const MARGIN = 14;
const BOX = 36;
const ROW = BOX + 8;
const ABOVE_ROWS = 21;
const BELOW_ROWS = 19;
const PROCESS_HEADING = 26;

for (const sheet of sheets) {
  sheet.height = 0;
  sheet.lanes.forEach((lane, i) => {
    lane.odd = i % 2 === 1;
    lane.top = sheet.height + (lane.heading ? PROCESS_HEADING : 0);
    lane.bottom = sheet.height = lane.top + ABOVE_ROWS + lane.rows.length * ROW + BELOW_ROWS;
  });
}

const topOf = (slice) => slice.lane.top + ABOVE_ROWS + slice.row * ROW;

const view = {
  sheet: null,
  readable: true,
  axis: null,
  start: 0,  // the axis' position at the left edge
  zoom: 1,
  selected: null,
  finding: null,

  width: () => byId('scroller').clientWidth,
  room() { return Math.max(50, this.width() - GUTTER - 2 * MARGIN); },
  x(position) { return GUTTER + MARGIN + (position - this.start) * this.zoom; },
  positionAt(x) { return this.start + (x - GUTTER - MARGIN) / this.zoom; },
  leastZoom() { return this.room() / this.axis.width; },

  shows(slice) { return slice?.lane.sheet === this.sheet; },

  // All of it, or if that could not be read, the part where commands begin.
  open(sheet) {
    this.sheet = sheet;
    byId('sheet').selectedIndex = sheets.indexOf(sheet);
    byId('chart').setAttribute('height', sheet.height);
    this.setAxis(this.readable);
    const first = sheet.slices.find((slice) => !slice.lane.host)?.incoming[0].from;
    if (first && !this.legible()) this.moveTo(first.left - 40, 1);
  },

  setAxis(readable) {
    this.readable = readable;
    this.axis = (readable ? Axis.readable : Axis.toScale)(this.sheet.slices);
    for (const slice of this.sheet.slices) {
      slice.left = this.axis.positionOf(slice.begin);
      slice.right = this.axis.positionOf(slice.end);
    }
    this.fit();
  },

  moveTo(start, zoom = this.zoom) {
    this.zoom = this.legalZoom(zoom);
    this.start = clamp(start, 0, this.axis.width - this.room() / this.zoom);
  },

  // To scale, the limit is ten pixels for a nanosecond.
  legalZoom(zoom) {
    const most = this.readable ? 40 : 10 * this.axis.times.at(-1) / this.axis.width;
    return clamp(zoom, this.leastZoom(), most);
  },

  fit() { this.moveTo(0, 0); },
  pan(pixels) { this.moveTo(this.start + pixels / this.zoom); },
  centre(position, zoom = this.zoom) {
    this.moveTo(position - this.room() / this.legalZoom(zoom) / 2, zoom);
  },

  zoomBy(factor, x) {
    const zoom = this.legalZoom(this.zoom * factor);
    this.moveTo(this.positionAt(x) - (x - GUTTER - MARGIN) / zoom, zoom);
  },

  // Brings the slices into view, all of them if they can still be read then, or else the last.
  reveal(some) {
    if (some.length === 0) return;
    if (!this.shows(some[0])) this.open(some[0].lane.sheet);
    const left = Math.min(...some.map((slice) => slice.left));
    const right = Math.max(...some.map((slice) => slice.right));
    const wanted = this.readable ? Math.max(this.zoom, 1) : this.zoom;
    const zoom = Math.min(wanted, this.room() / (right - left));
    const last = some.at(-1);
    if (this.readable && zoom < 0.4) {
      this.centre(last.left + Math.min(last.right - last.left, this.room() / 2) / 2, wanted);
    } else if (!this.legible() || left < this.start || this.x(right) > this.width()) {
      this.centre((left + right) / 2, zoom);
    }
    const scroller = byId('scroller');
    for (const slice of some) {
      scroller.scrollTop = clamp(scroller.scrollTop,
          topOf(slice) + ROW + BELOW_ROWS - scroller.clientHeight, topOf(slice) - ABOVE_ROWS);
    }
  },

  legible() { return !this.readable || this.zoom >= 0.7; },
};
