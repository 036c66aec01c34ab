// The words around the chart: the heading, the findings and a slice's details.

const MOST_LINKS = 12;

function button(classes, action, ...children) {
  const element = html('button', {class: classes}, ...children);
  element.addEventListener('click', action);
  return element;
}

function showHeading() {
  document.title = `${run.title} · clrig timeline`;
  byId('title').textContent = run.title;
  const calls = slices.filter((slice) => slice.lane.host && slice.kind !== 'gap').length;
  const verdict =
      run.checked || findings.length > 0 ? count(findings.length, 'finding') : 'not checked';
  const parts = [run.setting, count(calls, 'call'), count(run.commands, 'command'), verdict];
  byId('summary').textContent = parts.filter(Boolean).join(' · ');
  byId('sheet').append(...sheets.map((sheet) => html('option', {}, sheet.name)));
  byId('sheet').hidden = sheets.length === 1;
  byId('notes').append(...run.notes.map((note) => html('p', {class: 'note'}, note)));
}

function describeCall(call) {
  const name = call.function || 'the host';
  return html('tr', {},
      html('td', {}, call.role),
      html('td', {}, call.slice ? button('link', () => select(call.slice), name) : name),
      html('td', {}, call.queue && `on ${call.queue}`),
      html('td', {}, ...call.places.map(({name, path}, i) =>
        html('div', {title: path}, i > 0 && 'called from ', name))),
      html('td', {class: 'quiet'}, call.function && !call.slice && 'not drawn'));
}

function describeKernelLine({role, workItem, path, name, text}) {
  return html('p', {class: 'code'}, workItem ? `${role} ${workItem} ` : `${role} `,
      html('b', {title: path}, name), `  ${text}`);
}

function describeFinding(finding) {
  const rule = html('span', {class: 'rule'}, `${finding.severity}[${finding.rule}]: `);
  return html('article', {class: `finding ${finding.severity}`},
      html('h3', {}, button('', () => showFinding(finding), rule, finding.message)),
      ...finding.objects.map((object) => html('p', {class: 'code'}, object)),
      ...finding.sites.map(describeKernelLine),
      html('table', {class: 'code'}, ...finding.calls.map(describeCall)),
      finding.fix && html('p', {}, html('b', {}, 'Fix: '), finding.fix),
      finding.repeat && html('p', {}, html('b', {}, 'Repeat with: '), finding.repeat),
      finding.count > 1 &&
          html('p', {class: 'quiet'}, `${count(finding.count, 'time')}; one is marked.`));
}

function listFindings() {
  for (const finding of findings) byId('findings').append(finding.card = describeFinding(finding));
  if (findings.length > 0) return;
  byId('findings').append(
      html('p', {class: 'quiet'}, run.checked ? 'None.' : 'This run was not checked.'));
}

function describeTime(slice) {
  if (slice.look === 'estimated') {
    const step = (slice.latest - slice.earliest) / 100;
    return `not measured: between ${formatTime(slice.earliest, step)} and ` +
           formatTime(slice.latest, step);
  }
  if (slice.begin >= run.end) return '';
  const duration = slice.end - slice.begin;
  const start = `from ${formatTime(slice.begin, duration / 10)}`;
  return slice.look === 'unfinished' ? start : `${formatTime(duration)}, ${start}`;
}

// `end` is the arrows' other end: 'from' or 'to'.
function linksTo(arrows, end) {
  const reasons = {list: 'wait list', queue: 'queue order', barrier: 'marker or barrier'};
  const links = arrows.slice(0, MOST_LINKS).map(({[end]: slice, kind}) =>
    button('link', () => select(slice), `${slice.name} on ${slice.lane.name}`,
           kind in reasons && html('span', {class: 'quiet'}, ` (${reasons[kind]})`)));
  if (arrows.length > MOST_LINKS) links.push(`and ${count(arrows.length - MOST_LINKS, 'other')}`);
  return links;
}

function describeSlice(slice, inFull) {
  const enqueues = (arrow) => arrow.kind === 'enqueues';
  const orders = (arrow) => !enqueues(arrow);
  const frames = slice.site.frames.slice(0, inFull ? undefined : 1);
  const rows = [
    ['Function', [slice.entryPoint]],
    ['What', [slice.detail]],
    ['Status', [slice.status]],
    ['Time', [describeTime(slice)]],
    ['Called at', frames.map((frame) => html('div', {class: 'code'}, frame))],
    ['Findings', slice.findings.map((one) => button('link', () => showFinding(one), one.rule))],
    ...inFull ? [
      ['Made by', linksTo(slice.incoming.filter(enqueues), 'from')],
      ['Makes', linksTo(slice.outgoing.filter(enqueues), 'to')],
      ['Waits for', linksTo(slice.incoming.filter(orders), 'from')],
      ['Awaited by', linksTo(slice.outgoing.filter(orders), 'to')],
    ] : [],
  ];
  return [
    html('h3', {}, slice.name, html('span', {class: 'quiet'}, ` on ${slice.lane.name}`)),
    html('dl', {}, ...rows.filter(([, values]) => values.some(Boolean)).flatMap(
        ([name, values]) => [html('dt', {}, name), html('dd', {}, ...values)])),
  ];
}

function select(slice, reveal = true) {
  view.selected = slice;
  // The link that had the focus is about to go.
  if (byId('details').contains(document.activeElement)) byId('scroller').focus();
  byId('details').replaceChildren(...slice ? describeSlice(slice, true) : []);
  if (slice?.findings.length > 0 && !slice.findings.includes(view.finding))
    makeCurrent(slice.findings[0]);
  if (slice && reveal) view.reveal([slice]);
  redraw();
}

function makeCurrent(finding) {
  view.finding?.card.classList.remove('current');
  view.finding = finding;
  finding.card.classList.add('current');
  const panel = finding.card.closest('section');
  panel.scrollTop = finding.card.offsetTop - findings[0].card.offsetTop;
}

function showFinding(finding) {
  makeCurrent(finding);
  view.reveal(finding.slices);
  if (!view.shows(view.selected)) select(null);
  redraw();
}

function showTip(event) {
  const {slice, size = 1} = event.target.closest('[data-slice]')?.dataset ?? {};
  const tip = byId('tip');
  tip.hidden = slice === undefined;
  if (tip.hidden) return;
  tip.replaceChildren(...size > 1 ? [`${Number(size).toLocaleString('en')} here; click to zoom in`] :
                                    describeSlice(slices[slice], false));
  tip.style.left = '0';
  tip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - tip.offsetWidth - 8)}px`;
  const below = event.clientY + 18;
  const fits = below + tip.offsetHeight < innerHeight;
  tip.style.top = `${fits ? below : event.clientY - tip.offsetHeight - 10}px`;
}
