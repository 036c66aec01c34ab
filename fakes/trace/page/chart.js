// Draws the part of the run that is in view, so the number of elements does not grow with the run.

const NARROW = 4;  // slices of fewer pixels are drawn together
const MOST_ARROWS = 400;

// In pixels, cut off a little outside the view.
function boxOf(slice, width) {
  const left = clamp(view.x(slice.left), -width, 2 * width);
  const right = clamp(view.x(slice.right) - 1, left + 2, 2 * width + 2);
  const top = topOf(slice);
  return {left, right, top, bottom: top + BOX, x: (left + right) / 2, y: top + BOX / 2};
}

const rectangle = (box, attributes, grow = 0) => svg('rect', {
  x: box.left - grow, y: box.top - grow, rx: Math.min(4, (box.right - box.left) / 4) + grow,
  width: box.right - box.left + 2 * grow, height: box.bottom - box.top + 2 * grow, ...attributes,
});

function drawSlice(slice, width) {
  const box = boxOf(slice, width);
  const x = Math.max(box.left, GUTTER) + LABEL_PADDING;
  const room = Math.min(box.right, width) - x - 3;
  const label = (text, style, y) => {
    const shown = room > 14 && shorten(text, style, room);
    return shown && svg('text', {x, y: box.top + y, class: style}, shown);
  };
  const subtitle = subtitleOf(slice);
  const title = label(slice.name, titleStyleOf(slice), subtitle ? 15 : 22);
  return svg('g', {'class': `slice ${slice.kind} ${slice.look}`, 'data-slice': slice.index},
             rectangle(box, {}), title, title && label(subtitle, 'minor', 29));
}

// Adds wide slices to `wide`, and the runs of narrow ones to `crowds`.
function sortRow(row, width, wide, crowds) {
  const prominence = ({kind, look}) =>
    (kind !== 'call') + (kind === 'kernel') + 3 * (look === 'failed');
  const [from, to] = [view.positionAt(GUTTER), view.positionAt(width)];
  let crowd = null;
  for (let i = firstThat(row, (s) => s.right >= from); i < row.length && row[i].left <= to; i++) {
    const slice = row[i];
    const [left, right] = [view.x(slice.left), view.x(slice.right)];
    if (right - left >= NARROW) {
      wide.push(slice);
    } else if (crowd && left < crowd.right + 1 &&
               (left < crowd.left + NARROW || slice.kind === crowd.slice.kind &&
                                              slice.look === crowd.slice.look)) {
      crowd.right = Math.max(crowd.right, right);
      crowd.size++;
      if (prominence(slice) > prominence(crowd.slice)) crowd.slice = slice;
    } else {
      const top = topOf(slice);
      crowds.push(crowd = {left, right: Math.max(right, left + 2), top, bottom: top + BOX, slice,
                           size: 1});
    }
  }
}

const drawCrowd = (crowd) => rectangle(crowd, {
  'class': `crowd ${crowd.slice.kind} ${crowd.slice.look}`, 'rx': 0,
  'data-slice': crowd.slice.index, 'data-size': crowd.size,
});

const verticalCurve = (x1, y1, x2, y2) =>
  `M${x1} ${y1}C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}`;

// Arrows leave where a slice ends. They arrive where one begins, or where the host's wait ends.
function pathOf({from, to, kind}, width) {
  const [a, b] = [boxOf(from, width), boxOf(to, width)];
  const inset = (box) => Math.min(10, (box.right - box.left) / 2);
  if (a.top === b.top) {
    const [x1, x2] = [a.right - inset(a), b.left + inset(b)];
    return `M${x1} ${a.top}C${x1 + 4} ${a.top - 15} ${x2 - 8} ${a.top - 15} ${x2} ${a.top}`;
  }
  const [y1, y2] = a.top < b.top ? [a.bottom, b.top] : [a.top, b.bottom];
  if (kind === 'sets') return verticalCurve(a.left + inset(a), y1, b.right - inset(b), y2);
  if (kind === 'enqueues') {
    const x2 = b.left + inset(b);
    return verticalCurve(Math.min(x2, a.right - inset(a)), y1, x2, y2);
  }
  const x2 = kind === 'host' ? b.right - inset(b) : b.left + inset(b);
  return verticalCurve(a.right - inset(a), y1, x2, y2);
}

// A queue's own order goes without saying, and too many arrows would say nothing.
function drawArrows(wide, width) {
  const of = (slice) =>
    [...slice.incoming.slice(-MOST_ARROWS), ...slice.outgoing.slice(0, MOST_ARROWS)];
  const near = (slice) => Math.abs(view.x(slice.left) - width / 2) < 1.5 * width;
  const lit = new Set(view.shows(view.selected) ? of(view.selected) : []);
  let arrows = [...new Set(wide.flatMap(of))].filter(({from, to, kind}) =>
    (kind === 'enqueues' ? view.zoom > 0.45 && near(from) && near(to) : kind !== 'queue'));
  if (arrows.length > MOST_ARROWS) arrows = [];
  return [...new Set([...arrows, ...lit])].map((arrow) => svg('path', {
    'class': `arrow ${arrow.kind}${lit.has(arrow) ? ' lit' : ''}`, 'd': pathOf(arrow, width),
    'data-from': arrow.from.index, 'data-to': arrow.to.index,
  }));
}

function drawCaption(text, x, y, classes, width) {
  const shown = shorten(text, 'caption', 320);
  const half = textWidth(shown, 'caption') / 2 + 7;
  const middle = clamp(x, GUTTER + half + 2, width - half - 2);
  return svg('g', {class: `caption ${classes}`},
      rectangle({left: middle - half, right: middle + half, top: y - 8, bottom: y + 8}, {rx: 8}),
      svg('text', {'x': middle, 'y': y + 4, 'text-anchor': 'middle'}, shown));
}

// A line that keeps to the space between the lanes, and its middle.
function joinOf(first, second) {
  const [a, b] = first.top <= second.top ? [first, second] : [second, first];
  const [start, y] = a.top === b.top ? [a.top, a.top - ABOVE_ROWS / 2 - 2] :
                                       [a.bottom, Math.min(a.bottom + BELOW_ROWS + 2, b.top - 4)];
  return {d: `M${a.x} ${start}V${y}H${b.x}V${b.top}`, x: (a.x + b.x) / 2, y};
}

function drawWords(finding, boxes, joins, inView, width) {
  const highest = Math.min(...boxes.map((box) => box.top));
  const spread = boxes.some((box) => box.top > highest);
  const roles = finding.slices.map((slice, i) => {
    const {role, place} = finding.calls.find((call) => call.slice === slice);
    const text = `${role} ${place}`.trim();
    const y = spread && boxes[i].top === highest ? highest - 11 : boxes[i].bottom + 11;
    return text && inView(boxes[i]) && drawCaption(text, boxes[i].x, y, '', width);
  });
  const {x, y} = joins[0] ?? {x: boxes[0].x, y: highest - 10};
  return [...roles, drawCaption(finding.rule, x, y, 'pill', width)];
}

// All findings get rings. The current one also gets its words, and lines that join its calls.
function drawFinding(finding, width) {
  if (!view.shows(finding.slices[0])) return null;
  const inView = (box) => box.right > GUTTER && box.left < width;
  const boxes = finding.slices.map((slice) => boxOf(slice, width));
  const parts = boxes.filter(inView).map((box) => rectangle(box, {class: 'ring'}, 1));
  if (finding === view.finding) {
    const joins = boxes.slice(1).map((box, i) => joinOf(boxes[i], box));
    parts.push(...joins.map(({d}) => svg('path', {class: 'join', d})));
    if (boxes.some(inView)) parts.push(...drawWords(finding, boxes, joins, inView, width));
  }
  const classes = `mark ${finding.severity} ${finding === view.finding ? 'current' : 'other'}`;
  return parts.length > 0 && svg('g', {class: classes}, ...parts);
}

const drawBand = (lane, width) => svg('g', {class: lane.odd ? 'band odd' : 'band'},
    svg('rect', {y: lane.top, width, height: lane.bottom - lane.top}),
    svg('path', {class: 'divider', d: `M0 ${lane.top - 0.5}H${width}`}));

function drawLaneName(lane, scrolled, width) {
  const lowest = lane.bottom - BELOW_ROWS - ROW;
  const y = clamp(scrolled, lane.top + ABOVE_ROWS, lowest) + (lane.note ? 15 : 22);
  const heading = lane.top - PROCESS_HEADING;
  return svg('g', {class: lane.odd ? 'lane odd' : 'lane'},
      svg('rect', {y: lane.top, width: GUTTER, height: lane.bottom - lane.top}),
      svg('text', {x: 12, y, class: 'strong name'}, lane.name),
      svg('text', {x: 12, y: y + 14, class: 'minor'}, lane.note),
      lane.heading &&
          svg('rect', {class: 'process', y: heading, width, height: PROCESS_HEADING}),
      lane.heading && svg('text', {x: 12, y: heading + 17, class: 'strong'}, lane.heading),
      svg('path', {class: 'divider',
                   d: `M0 ${lane.top - 0.5}H${GUTTER}M${GUTTER - 0.5} ${lane.top}V${lane.bottom}`}));
}

function drawRuler(width, afterwards) {
  const ticks = view.axis.ticks(view.start, view.positionAt(width - 120), 150 / view.zoom)
      .map((tick) => ({...tick, x: view.x(view.axis.positionOf(tick.time))}))
      .filter((tick) => tick.x < afterwards - 60);
  byId('ruler').replaceChildren(
      svg('text', {x: 12, y: 16, class: 'minor'}, run.virtualTime ? 'virtual time' : 'real time'),
      ...ticks.flatMap(({time, step, x}) => [
        svg('path', {class: 'tick', d: `M${Math.round(x) + 0.5} 8V24`}),
        svg('text', {x: x + 5, y: 16, class: 'minor'}, formatTime(time, step))]),
      afterwards < width ?
          svg('text', {x: afterwards + 5, y: 16, class: 'minor'}, 'after the end') : '');
}

function drawOverview() {
  const overview = byId('overview');
  overview.toggleAttribute('hidden', view.zoom <= view.leastZoom() * 1.001);
  const room = view.room();
  const x = (position) => GUTTER + MARGIN + position / view.axis.width * room;
  const flags = new Map();
  for (const finding of findings) {
    for (const slice of finding.slices.filter((one) => view.shows(one)))
      flags.set(Math.round(x(slice.left)), finding.severity);
  }
  overview.replaceChildren(
      svg('text', {x: 12, y: 15, class: 'minor'}, 'whole run'),
      svg('path', {class: 'tick', d: `M${x(0)} 10.5h${room}`}),
      svg('rect', {class: 'window', x: x(view.start), y: 3.5, height: 14, rx: 2,
                   width: Math.max(4, room * view.leastZoom() / view.zoom)}),
      ...[...flags].map(([cx, kind]) => svg('circle', {class: `flag ${kind}`, cx, cy: 10.5, r: 3})));
}

function draw() {
  drawOverview();
  const width = view.width();
  const {scrollTop: top, clientHeight: height} = byId('scroller');
  const shown =
      view.sheet.lanes.filter((lane) => lane.bottom > top && lane.top - ROW < top + height);
  const [wide, crowds] = [[], []];
  for (const lane of shown) {
    const first = Math.max(0, Math.floor((top - lane.top - ABOVE_ROWS) / ROW));
    for (const row of lane.rows.slice(first, first + Math.ceil(height / ROW) + 1))
      sortRow(row, width, wide, crowds);
  }
  const ended = view.axis.positionOf(run.end);
  const afterwards = ended < view.axis.width ? clamp(view.x(ended), GUTTER, width) : width;
  const arrows = drawArrows(wide, width);
  byId('drawing').replaceChildren(svg('g', {},
      ...shown.map((lane) => drawBand(lane, width)),
      svg('rect', {class: 'afterwards', x: afterwards, y: top, width: width - afterwards, height}),
      ...arrows,
      ...wide.map((slice) => drawSlice(slice, width)),
      ...crowds.map(drawCrowd),
      ...findings.filter((other) => other !== view.finding).map((one) => drawFinding(one, width)),
      view.shows(view.selected) &&
          rectangle(boxOf(view.selected, width), {class: 'ring selected'}, 3),
      view.finding && drawFinding(view.finding, width),
      ...shown.map((lane) => drawLaneName(lane, top, width))));
  drawRuler(width, afterwards);
}

let drawPending = false;

function redraw() {
  if (drawPending) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    draw();
  });
}
