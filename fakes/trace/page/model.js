// The run, unpacked from what page.cc wrote.

const KINDS = ['call', 'enqueue', 'wait', 'kernel', 'memory', 'order', 'gap'];
const LOOKS = ['done', 'failed', 'estimated', 'unfinished'];
const ARROWS = ['enqueues', 'sets', 'list', 'queue', 'barrier', 'host'];

const run = JSON.parse(byId('data').textContent);

const lanes = run.lanes.map((lane) => ({...lane, rows: []}));

// Virtual times of two processes cannot be compared, so each gets a sheet of its own.
const sheets = [];
lanes.forEach((lane, i) => {
  const opens = i === 0 || lane.process !== lanes[i - 1].process;
  if (i === 0 || (opens && run.virtualTime))
    sheets.push({name: run.processes[lane.process], lanes: [], slices: []});
  if (opens && !run.virtualTime && run.processes.length > 1)
    lane.heading = run.processes[lane.process];
  lane.sheet = sheets.at(-1);
  lane.sheet.lanes.push(lane);
});
if (sheets.length === 0) sheets.push({name: '', lanes: [], slices: []});

const slices = run.slices.map((fields, index) => {
  const [lane, row, begin, duration, kind, look, name, detail, entryPoint, status, site, earliest,
         latest] = fields;
  return {
    index, lane: lanes[lane], row, begin, end: begin + duration, earliest, latest,
    kind: KINDS[kind], look: LOOKS[look], site: run.sites[site],
    name: run.texts[name], detail: run.texts[detail], entryPoint: run.texts[entryPoint],
    status: run.texts[status], incoming: [], outgoing: [], findings: [], left: 0, right: 0,
  };
});

for (const slice of slices) {
  (slice.lane.rows[slice.row] ??= []).push(slice);
  slice.lane.sheet.slices.push(slice);
}
for (const lane of lanes) lane.rows.forEach((row) => row.sort((a, b) => a.begin - b.begin));

for (const [from, to, kind] of run.arrows) {
  const arrow = {from: slices[from], to: slices[to], kind: ARROWS[kind]};
  arrow.from.outgoing.push(arrow);
  arrow.to.incoming.push(arrow);
}

const findings = run.findings.map((finding) => {
  const calls = finding.calls.map((call) => ({...call, slice: slices[call.slice]}));
  return {...finding, calls, slices: [...new Set(calls.map((call) => call.slice))].filter(Boolean)};
});
for (const finding of findings) finding.slices.forEach((slice) => slice.findings.push(finding));

// The second line in a slice's box.
function subtitleOf(slice) {
  if (slice.look === 'failed' || slice.look === 'unfinished') return slice.status.split(':')[0];
  if (!slice.lane.host) return slice.detail;
  return slice.site.line > 0 ? `line ${slice.site.line}` : '';
}

const titleStyleOf = (slice) => (slice.lane.host ? 'plain' : 'strong');
