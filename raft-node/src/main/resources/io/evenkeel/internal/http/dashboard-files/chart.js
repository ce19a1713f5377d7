// Each node's samples over time, drawn by uPlot. A node has two series: its whole line, and its turns as leader.

import { byId, clock, element, load } from './text.js';

const COLOURS = 8;
const SHORTEST_MILLIS = 15_000;
const LONGEST_MILLIS = 300_000;
const FEWEST_POINTS = 60;
const BAND = { height: 20, margin: 8 };

const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

export class LoadChart {
  #box;
  #points = [];
  #rows = [];
  #ids = [];
  #slots = new Map();
  #followed = null;
  #comfort = null;
  #plot = null;

  constructor(box) {
    this.#box = box;
    new ResizeObserver(() => this.#plot?.setSize(this.#size())).observe(box);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.#plot?.redraw(false, true));
  }

  get newestMillis() {
    return this.#points.at(-1)?.time_millis ?? 0;
  }

  forget() {
    this.#points = [];
  }

  add(points, status, records) {
    const all = this.#points.concat(points.map((point) => ({ ...point, samples: new Map(Object.entries(point.samples)) })));
    const oldest = (all.at(-1)?.time_millis ?? 0) - LONGEST_MILLIS;
    this.#points = all.filter((point, i) => point.time_millis >= oldest || i >= all.length - FEWEST_POINTS);
    this.#rows = withBreaks(withoutLapses(this.#points, records));
    this.#comfort = status.policy === 'steady' ? parseFloat(status.settings['policy.steady.comfort']) : null;

    const ids = [...new Set(this.#points.flatMap((point) => [...point.samples.keys()]))].sort();
    this.#assignColours(ids, status);
    if (JSON.stringify(ids) !== JSON.stringify(this.#ids)) {
      this.#ids = ids;
      this.#plot?.destroy();
      this.#plot = ids.length === 0 ? null : new uPlot(this.#options(), this.#data(), this.#box);
    } else {
      this.#plot?.setData(this.#data());
    }
    byId('chart-empty').hidden = this.#plot !== null;
  }

  // Brings one node forward, or with null all of them.
  follow(id) {
    this.#followed = id;
    this.#plot?.redraw(false);
  }

  colourOf(id) {
    return css(this.#slots.has(id) ? `--node-${this.#slots.get(id)}` : '--crowd');
  }

  // Thirty colours cannot be told apart. In a large cluster only those who lead, led or may lead get one.
  #assignColours(ids, status) {
    const led = this.#points.map((point) => point.leader).reverse();
    const notable = ids.length <= COLOURS ? ids : [status.leader, status.recommended, ...led];
    const wanted = [...new Set(notable)].filter((id) => id !== null).slice(0, COLOURS);
    this.#slots = new Map([...this.#slots].filter(([id]) => wanted.includes(id)));
    for (const id of wanted.filter((each) => !this.#slots.has(each))) {
      const taken = new Set(this.#slots.values());
      this.#slots.set(id, [...Array(COLOURS).keys()].find((slot) => !taken.has(slot)));
    }
  }

  #stroke(id) {
    if (id === this.#followed) return this.#slots.has(id) ? this.colourOf(id) : css('--ink');
    if (this.#followed !== null) return `${this.colourOf(id)}30`;
    return this.#slots.has(id) ? this.colourOf(id) : `${this.colourOf(id)}60`;
  }

  #data() {
    const line = (id, shows) => this.#rows.map((row, i) => (shows(i) ? row.samples.get(id) ?? null : null));
    const leads = (id, i) => this.#rows[i].leader === id || this.#rows[i - 1]?.leader === id;
    return [
      this.#rows.map((row) => row.time_millis),
      ...this.#ids.map((id) => line(id, () => true)),
      ...this.#ids.map((id) => line(id, (i) => leads(id, i))),
    ];
  }

  #size() {
    return { width: this.#box.clientWidth, height: this.#box.clientHeight };
  }

  #options() {
    const series = (width) => this.#ids.map((id) => ({ width, stroke: () => this.#stroke(id), points: { show: false } }));
    const axis = { font: `12px ${css('--font')}`, stroke: () => css('--faint'), ticks: { show: false }, grid: { stroke: () => css('--rule'), width: 1 } };
    return {
      ...this.#size(),
      ms: 1,
      padding: [BAND.height + BAND.margin, 1, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false, setScale: false } },
      scales: {
        x: { range: () => [Math.min(this.#rows[0].time_millis, this.newestMillis - SHORTEST_MILLIS), this.newestMillis] },
        y: { range: [-1, 101] }, // A line at either limit would lose half its width.
      },
      axes: [
        { ...axis, size: 26, gap: 9, space: (plot, index, min, max, width) => Math.max(56, width / 12), grid: { show: false }, values: (plot, times) => times.map((time) => timeLabel(plot, time)) },
        { ...axis, size: 42, splits: [0, 25, 50, 75, 100], values: (plot, loads) => loads.map(load) },
      ],
      series: [{}, ...series(1.25), ...series(3)],
      hooks: {
        drawAxes: [(plot) => this.#drawBackdrop(plot)],
        setCursor: [(plot) => this.#showReadout(plot)],
      },
    };
  }

  #drawBackdrop(plot) {
    const { ctx, bbox } = plot;
    const scale = uPlot.pxRatio;
    const top = bbox.top - (BAND.height + BAND.margin) * scale;
    ctx.save();
    ctx.font = `600 ${12 * scale}px ${css('--font')}`;
    ctx.textAlign = 'left';
    ctx.textBaseline = 'middle';
    for (const { leader, from, to } of turns(this.#rows)) {
      const left = plot.valToPos(from, 'x', true);
      const width = Math.max(plot.valToPos(to, 'x', true) - left - scale, scale);
      ctx.fillStyle = `${this.colourOf(leader)}12`;
      ctx.fillRect(left, top, width, bbox.top + bbox.height - top);
      ctx.fillStyle = this.colourOf(leader);
      ctx.fillRect(left, top, width, BAND.height * scale);
      ctx.fillStyle = css('--card');
      const fits = (text) => ctx.measureText(text).width < width - 10 * scale;
      const label = [`${leader} leads`, leader, `…${leader.slice(-6)}`].find(fits) ?? '';
      ctx.fillText(label, left + 6 * scale, top + (BAND.height / 2 + 0.5) * scale);
    }
    if (this.#comfort > 0) {
      const y = Math.round(plot.valToPos(this.#comfort, 'y', true));
      ctx.strokeStyle = ctx.fillStyle = css('--faint');
      ctx.lineWidth = scale;
      ctx.setLineDash([4 * scale, 4 * scale]);
      ctx.beginPath();
      ctx.moveTo(bbox.left, y);
      ctx.lineTo(bbox.left + bbox.width, y);
      ctx.stroke();
      ctx.font = `${11 * scale}px ${css('--font')}`;
      ctx.fillText('comfort', bbox.left + 6 * scale, y - 8 * scale);
    }
    ctx.restore();
  }

  #showReadout(plot) {
    const readout = byId('readout');
    const row = this.#rows[plot.cursor.idx];
    readout.hidden = !row || row.samples.size === 0;
    if (readout.hidden) return;
    const rank = ([id, sample]) => (id === row.leader ? 300 : id === this.#followed ? 200 : sample ?? -1);
    const lines = [...row.samples].sort((a, b) => rank(b) - rank(a)).slice(0, COLOURS).map(([id, sample]) => {
      const line = element('div', '', element('span', 'id', id === row.leader ? `${id} (leader)` : id), load(sample));
      line.style.setProperty('--node', this.colourOf(id));
      return line;
    });
    readout.replaceChildren(element('time', '', clock(row.time_millis)), ...lines);
    readout.classList.toggle('left', plot.cursor.left > plot.over.clientWidth / 2);
  }
}

// Puts an empty row wherever the node heard nothing for a while, so that no line is drawn across the silence.
function withBreaks(points) {
  return points.flatMap((point, i) => {
    const next = points[i + 1] ?? point;
    const silent = next.time_millis - point.time_millis > 4 * Math.max(point.cycle_millis, next.cycle_millis);
    return silent ? [point, { time_millis: point.time_millis + point.cycle_millis, leader: null, samples: new Map() }] : [point];
  });
}

// The log names a dead leader until it is replaced. The history says for how long before that nobody led.
function withoutLapses(points, records) {
  const lapses = records.filter((record) => record.gap_millis !== null).map(({ from, time_millis: end, ...record }) => {
    const lastSeen = () => points.findLast((point) => point.time_millis < end && point.samples.get(from) != null)?.time_millis ?? 0;
    return { from, end, start: Math.min(end - record.gap_millis, record.gap_is_at_least ? lastSeen() : end) };
  });
  const lapsed = ({ leader, time_millis: time }) => lapses.some(({ from, start, end }) => leader === from && time > start && time <= end);
  return points.map((point) => (lapsed(point) ? { ...point, leader: null } : point));
}

function turns(rows) {
  const found = [];
  rows.forEach(({ leader, time_millis: time }, i) => {
    if (i > 0) found.at(-1).to = time;
    if (leader !== found.at(-1)?.leader) found.push({ leader, from: time, to: time });
  });
  return found.filter((turn) => turn.leader !== null);
}

// A label too near the right edge would be cut in half.
const timeLabel = (plot, time) => (plot.bbox.width / uPlot.pxRatio - plot.valToPos(time, 'x') < 28 ? '' : clock(time));
