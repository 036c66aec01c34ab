// Where a time lies from left to right, in pixels before zooming.

const LABEL_PADDING = 7;

function widthWanted(slice) {
  const plain = slice.kind === 'call' && slice.look === 'done' && slice.findings.length === 0;
  if (plain) return 6;
  const text = Math.max(textWidth(slice.name, titleStyleOf(slice)),
                        textWidth(subtitleOf(slice), 'minor'));
  return Math.min(text, 170) + 2 * LABEL_PADDING + 2;
}

// Every instant at which something begins or ends has a position. Between them, time is linear.
class Axis {
  constructor(times, positions) {
    this.times = times;
    this.positions = positions;
    this.width = positions.at(-1);
  }

  static toScale(slices) {
    const end = slices.reduce((latest, slice) => Math.max(latest, slice.end), 1);
    return new Axis([0, end], [0, 1000]);
  }

  // Keeps the order of all instants, and gives each slice room for its label. Longer is still
  // wider, but by the logarithm.
  static readable(slices) {
    const all = Float64Array.from([0, 1, ...slices.flatMap((s) => [s.begin, s.end])]);
    const times = all.sort().filter((time, i) => i === 0 || time !== all[i - 1]);
    const axis = new Axis(times, new Float64Array(times.length));
    const byEnd = [...slices].sort((a, b) => a.end - b.end);
    for (let i = 1, next = 0; i < times.length; i++) {
      let x = axis.positions[i - 1] + 2 * Math.log2(1.5 + (times[i] - times[i - 1]) / 2000);
      for (; next < byEnd.length && byEnd[next].end === times[i]; next++) {
        const slice = byEnd[next];
        x = Math.max(x, axis.positionOf(slice.begin) + widthWanted(slice));
      }
      axis.positions[i] = axis.width = x;
    }
    return axis;
  }

  positionOf(time) { return interpolate(this.times, this.positions, time); }
  timeAt(position) { return interpolate(this.positions, this.times, position); }

  // The roundest time near each multiple of `spacing` between two positions, with its precision.
  ticks(from, to, spacing) {
    const ticks = [];
    for (let n = Math.ceil(from / spacing); n * spacing <= Math.min(to, this.width); n++) {
      const [first, last] = [this.timeAt(n * spacing), this.timeAt((n + 0.4) * spacing)];
      let step = 1e12;
      while (step > 1 && Math.ceil(first / step) * step > last) step /= 10;
      const time = Math.ceil(first / step) * step;
      if (time !== ticks.at(-1)?.time) ticks.push({time, step});
    }
    return ticks;
  }
}

function interpolate(from, to, value) {
  const i = firstThat(from, (known) => known >= value);
  if (i === from.length) return to.at(-1);
  if (i === 0 || from[i] === value) return to[i];
  return to[i - 1] + (to[i] - to[i - 1]) * (value - from[i - 1]) / (from[i] - from[i - 1]);
}
