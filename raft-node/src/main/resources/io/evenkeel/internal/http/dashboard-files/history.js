// The newest changes of leader, each of which opens on the figures behind it. Entries are updated in place, so they
// stay open and keep the focus.

import { arrange, byId, duration, element, figureList, fill, inIdOrder, memberFigureList, moment, say, sentence, words } from './text.js';

let entries = new Map();

function jobs({ jobs: [first], job_count: total }) {
  return total === 1 ? first : `${first} and ${total - 1} more`;
}

function move(record) {
  if (record.job_count > 0) {
    const to = record.to ?? (record.job_count > 1 ? 'several nodes' : 'nobody');
    return `${jobs(record)}: ${record.from === null ? to : `${record.from} → ${to}`}`;
  }
  if (record.from === null) return record.to ?? 'nobody';
  return `${record.from} → ${record.to ?? 'nobody'}`;
}

function gap(record) {
  if (record.gap_millis === null) return '';
  return `gap ${record.gap_is_at_least ? 'at least ' : ''}${duration(record.gap_millis)}`;
}

function line(record) {
  const tags = [element('span', 'tag', words(record.reason))];
  if (record.outcome !== 'completed') tags.push(element('span', 'tag odd', record.outcome));
  return [
    element('time', '', moment(record.time_millis)),
    element('span', 'move', element('strong', '', move(record)), ...tags),
    element('span', 'why', sentence(record.explanation)),
    element('span', 'gap', gap(record)),
  ];
}

function evidence(record) {
  const place = { cycle: record.cycle, token: record.token, ...record.figures };
  return [element('dl', 'figures', ...figureList(place)), element('dl', 'figures', ...memberFigureList(inIdOrder(record.members)))];
}

function entry(record) {
  const item = entries.get(record.number) ?? element('li', '', element('details', '', element('summary', ''), element('div', '')));
  const [summary, figures] = item.firstChild.children;
  // Times are written without a date only on the day itself.
  fill(summary, [new Date().getDate(), record], () => line(record));
  fill(figures, record, evidence);
  return item;
}

export function showHistory(records) {
  const total = records.at(-1)?.number ?? 0;
  const extent = total > records.length ? `The newest ${records.length} of ${total}. ` : '';
  say(byId('history-hint'), total === 0 ? 'Nothing has happened yet.' : `${extent}Open one for its figures.`);
  entries = new Map(records.map((record) => [record.number, entry(record)]));
  arrange(byId('history'), [...entries.values()].reverse());
}
