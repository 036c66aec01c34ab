// Mouse, touch and keyboard, and the first view.

const scroller = byId('scroller');
const xOf = (event) => event.clientX - scroller.getBoundingClientRect().left;

function zoomOnSelection(factor) {
  const middle = (GUTTER + view.width()) / 2;
  const x = view.shows(view.selected) ? boxOf(view.selected, view.width()).x : middle;
  view.zoomBy(factor, x > GUTTER && x < view.width() ? x : middle);
}

function chooseAxis(readable) {
  view.setAxis(readable);
  byId('readable').setAttribute('aria-pressed', readable);
  byId('to-scale').setAttribute('aria-pressed', !readable);
  const watched = view.selected ? [view.selected] : view.finding?.slices ?? [];
  view.reveal(watched.filter((slice) => view.shows(slice)));
}

function chooseTheme(dark) {
  document.documentElement.classList.toggle('dark', dark);
  byId('theme').textContent = dark ? 'Light' : 'Dark';
}

// To the next slice in the row, or to the nearest in the next row.
function moveSelection(across, down) {
  const rows = view.sheet.lanes.flatMap((lane) => lane.rows);
  const nearest = (row, position) => row?.[
      Math.min(row.length - 1, firstThat(row, (slice) => slice.right > position))];
  const from = view.selected;
  let to = view.finding?.slices.find((slice) => view.shows(slice)) ?? nearest(rows[0], view.start);
  if (from) {
    const row = from.lane.rows[from.row];
    to = down ? nearest(rows[rows.indexOf(row) + down], from.left) : row[row.indexOf(from) + across];
  }
  if (to) select(to);
}

function stepFinding(step) {
  if (findings.length === 0) return;
  showFinding(findings.at((findings.indexOf(view.finding) + step) % findings.length));
}

const KEYS = {
  'ArrowLeft': (shift) => (shift ? view.pan(-view.room() / 4) : moveSelection(-1, 0)),
  'ArrowRight': (shift) => (shift ? view.pan(view.room() / 4) : moveSelection(1, 0)),
  'ArrowUp': () => moveSelection(0, -1),
  'ArrowDown': () => moveSelection(0, 1),
  'Home': () => view.moveTo(0),
  'End': () => view.moveTo(Infinity),
  'Escape': () => select(null),
  '+': () => zoomOnSelection(2),
  '=': () => zoomOnSelection(2),
  '-': () => zoomOnSelection(0.5),
  '0': () => view.fit(),
  'n': () => stepFinding(1),
  'p': () => stepFinding(-1),
  't': () => chooseAxis(!view.readable),
};

document.addEventListener('keydown', (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId('sheet')) return;
  event.preventDefault();
  byId('tip').hidden = true;
  action(event.shiftKey);
  redraw();
});

for (const [id, action] of Object.entries({
  'readable': () => chooseAxis(true),
  'to-scale': () => chooseAxis(false),
  'zoom-in': KEYS['+'],
  'zoom-out': KEYS['-'],
  'fit': KEYS['0'],
  'theme': () => chooseTheme(!document.documentElement.classList.contains('dark')),
})) {
  byId(id).addEventListener('click', () => {
    action();
    redraw();
  });
}

byId('sheet').addEventListener('change', (event) => {
  select(null);
  view.open(sheets[event.target.selectedIndex]);
});

scroller.addEventListener('wheel', (event) => {
  if (xOf(event) < GUTTER) return;  // over the names, it scrolls the lanes
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    view.pan((event.deltaX || event.deltaY) * unit);
  } else {
    view.zoomBy(2 ** (-event.deltaY * unit / 200), xOf(event));
  }
  redraw();
}, {passive: false});

let press = null;

byId('chart').addEventListener('pointerdown', (event) => {
  if (event.button !== 0) return;
  press = {x: event.clientX, y: event.clientY, moved: false,
           on: event.target.closest('[data-slice]')?.dataset};
  byId('chart').setPointerCapture(event.pointerId);
  byId('tip').hidden = true;
});

byId('chart').addEventListener('pointermove', (event) => {
  if (!press) return showTip(event);
  const [dx, dy] = [press.x - event.clientX, press.y - event.clientY];
  if (!press.moved && Math.hypot(dx, dy) < 4) return;
  press = {x: event.clientX, y: event.clientY, moved: true};
  view.pan(dx);
  scroller.scrollTop += dy;
  redraw();
});

byId('chart').addEventListener('pointerup', (event) => {
  if (press?.on?.size > 1) {
    view.zoomBy(8, xOf(event));
  } else if (press && !press.moved) {
    select(slices[press.on?.slice] ?? null, false);
  }
  redraw();
});

byId('chart').addEventListener('lostpointercapture', () => { press = null; });
byId('chart').addEventListener('pointerleave', () => { byId('tip').hidden = true; });

for (const type of ['pointerdown', 'pointermove']) {
  byId('overview').addEventListener(type, (event) => {
    if (event.buttons !== 1) return;
    byId('overview').setPointerCapture(event.pointerId);
    view.centre((xOf(event) - GUTTER - MARGIN) / view.room() * view.axis.width);
    redraw();
  });
}

scroller.addEventListener('scroll', redraw);

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.addEventListener('change', () => chooseTheme(prefersDark.matches));
chooseTheme(prefersDark.matches);

showHeading();
listFindings();
view.open(sheets[0]);
if (findings.length > 0)
  showFinding(findings.find((one) => one.severity === 'error') ?? findings[0]);
draw();

let roomBefore = view.room();
new ResizeObserver(() => {
  const fitted = view.zoom * view.axis.width <= roomBefore * 1.001;
  roomBefore = view.room();
  view.moveTo(view.start, fitted ? 0 : view.zoom);
  redraw();
}).observe(scroller);
