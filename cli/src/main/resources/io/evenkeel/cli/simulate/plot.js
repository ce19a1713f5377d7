"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const starts = data.times.map((_, span) => span * data.rowsPerPoint);
const INK = "#1c2430";
const AXIS_WIDTH = 36 + 7 * Math.max(...data.nodes.map((node) => node.label.length));
const DASHES = [[], [8, 4], [2, 3]];
const charts = [];

// The golden angle keeps any number of hues apart.
const colour = (node) => `hsl(${(212 + node * 137.5) % 360} 68% ${node % 2 ? 52 : 42}%)`;
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const timeAt = (row) => data.times[Math.floor(row / data.rowsPerPoint)] ?? "";
const legendName = (node) => (node.label === node.name ? node.name : `${node.label} (${node.name})`);
const width = () => document.body.clientWidth - 32;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function chart(height, yScale, yAxis, series, columns, hooks = {}, legend = true) {
  const timesAreRows = data.times.every((time, span) => time === String(starts[span]));
  const label = (row) => (timesAreRows ? row.toLocaleString("en") : timeAt(row));
  const options = {
    width: width(),
    height,
    padding: [8, 24, 0, 0],
    cursor: { sync: { key: "rows" }, y: false, points: { show: false }, focus: { prox: series.length > 2 ? 8 : -1 } },
    legend: { show: legend },
    scales: { x: { time: false, range: (_, min, max) => [min, Math.max(max, min + 1)] }, y: yScale },
    axes: [
      {
        size: 32,
        space: 40 + 7 * label(starts.at(-1)).length,
        filter: (_, rows) => rows.map((row) => (Number.isInteger(row) ? row : null)),
        values: (_, rows) => rows.map((row) => (row === null ? "" : label(row))),
      },
      { size: AXIS_WIDTH, ...yAxis },
    ],
    series: [{ label: "row", value: (_, row) => (row === null ? "--" : timesAreRows ? row : `${row} (${timeAt(row)})`) }, ...series],
    hooks,
  };
  charts.push(new uPlot(options, [starts, ...columns], add(document.body, "div")));
}

// uPlot breaks a line at null and draws through undefined. A gap is drawn through if the last load stands that long.
function bridged(loads) {
  const result = [...loads];
  let last = -1;
  loads.forEach((load, span) => {
    if (load !== null) {
      if (last >= 0 && (span - last - 1) * data.rowsPerPoint <= data.standingRows) {
        result.fill(undefined, last + 1, span);
      }
      last = span;
    }
  });
  return result;
}

// A sample with a break on either side is on no line, so it gets a dot.
function loneSamples(plot, series) {
  const loads = plot.data[series];
  const isBreak = (span) => span < 0 || span >= loads.length || loads[span] === null;
  return loads.flatMap((load, span) => (typeof load === "number" && isBreak(span - 1) && isBreak(span + 1) ? [span] : []));
}

function loadChart(height, series, columns, hooks) {
  const dotted = series.map((line) => ({ ...line, points: { show: false, filter: loneSamples, size: 4, fill: line.stroke } }));
  chart(height, { range: [0, 100] }, { incrs: [25] }, dotted, columns.map(bridged), hooks);
}

function table(parent, className, headings, rows) {
  const element = add(parent, "table");
  element.className = className;
  [headings, ...rows].forEach((cells, index) => {
    const row = add(element, "tr");
    cells.forEach((cell) => add(row, index === 0 ? "th" : "td", cell));
  });
}

function paint(plot, draw) {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  draw(ctx, (row) => Math.round(plot.valToPos(row, "x", true)), (value) => plot.valToPos(value, "y", true));
  ctx.restore();
}

function markTransfers(run) {
  return (plot) =>
    paint(plot, (ctx, x, y) => {
      ctx.fillStyle = "rgb(200 40 40 / 55%)";
      run.leaders.forEach((leaders, span) => {
        const before = run.leaders[span - 1] ?? leaders;
        if (leaders.length > 1 || !before.includes(leaders[0])) {
          ctx.fillRect(x(starts[span]), y(100), devicePixelRatio, y(run.transferCount > 50 ? 94 : 0) - y(100));
        }
      });
    });
}

function laneChart(run) {
  const lanes = [...new Set(run.leaders.flat())].sort((a, b) => a - b);
  const drawTurns = (plot) =>
    paint(plot, (ctx, x, y) =>
      run.leaders.forEach((leaders, span) => {
        const left = x(starts[span]);
        for (const node of leaders) {
          const top = y(lanes.indexOf(node) - 0.35);
          ctx.fillStyle = colour(node);
          ctx.fillRect(left, top, Math.max(1, x(starts[span] + data.rowsPerPoint) - left), y(0.7) - y(0));
        }
      }),
    );
  chart(
    40 + lanes.length * (lanes.length > 10 ? 15 : 22),
    { dir: -1, range: [-0.5, lanes.length - 0.5] },
    { splits: () => lanes.map((_, lane) => lane), values: () => lanes.map((node) => data.nodes[node].label) },
    [{ paths: () => null, points: { show: false } }],
    [starts.map(() => 0)],
    { draw: [drawTurns] },
    false,
  );
}

function transferTable(run) {
  const details = add(document.body, "details");
  details.open = run.transferCount <= 20;
  const all = count(run.transferCount, "transfer");
  add(details, "summary", run.transfers.length < run.transferCount ? `The first ${run.transfers.length} of ${all}` : all);
  const rows = run.transfers.map((transfer) => [transfer.row, transfer.time, transfer.from, transfer.to, transfer.explanation]);
  table(details, "transfers", ["Row", "Time", "From", "To", "Why"], rows);
}

document.title = `${data.title}: Evenkeel simulation`;
add(document.body, "h1", data.title);
add(document.body, "p", `${count(data.nodes.length, "node")}, ${count(data.rows, "row")}. ${data.settings}`);
table(document.body, "scores", data.scoreHeadings, data.scores);
data.footnotes.forEach((footnote) => add(document.body, "p", footnote));

add(document.body, "h2", "Each node's own load");
add(
  document.body,
  "p",
  "Drag to zoom; double-click to zoom out." + (data.rowsPerPoint > 1 ? ` Each point is the mean of ${count(data.rowsPerPoint, "row")}.` : ""),
);
loadChart(
  300,
  data.nodes.map((node, index) => ({ label: legendName(node), stroke: colour(index), dash: DASHES[Math.floor(index / 10)], width: 1 })),
  data.nodes.map((node) => node.loads),
  { draw: data.runs.length === 1 ? [markTransfers(data.runs[0])] : [] },
);

for (const run of data.runs) {
  add(document.body, "h2", `${run.policy}: ${count(run.transferCount, "transfer")}, cost ${run.cost.toFixed(3)}`);
  add(document.body, "p", "Who led when, and the leader's load with the cost of leading. Red marks are transfers.");
  laneChart(run);
  loadChart(170, [{ label: "leader's load", stroke: INK, width: 1 }], [run.leaderLoads], { draw: [markTransfers(run)] });
  if (run.transferCount > 0) {
    transferTable(run);
  }
}

new ResizeObserver(() => charts.forEach((plot) => plot.setSize({ width: width(), height: plot.height }))).observe(document.body);
