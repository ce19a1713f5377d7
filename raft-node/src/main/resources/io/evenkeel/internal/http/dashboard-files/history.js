// The newest changes of leader, each of which opens on the figures behind it.

import { byId, duration, element, figure, figureList, fill, load, moment, say, sentence, words } from './text.js';

const opened = new Set();

function move(record) {
  if (record.from === null) return record.to ?? 'nobody';
  return `${record.from} → ${record.to ?? 'nobody'}`;
}

function evidence(record) {
  const members = record.members.map((member) => {
    const working = Object.entries(member.figures).map(([name, value]) => `${words(name)} ${figure(value)}`);
    return element('div', '', element('dt', '', member.id), element('dd', '', [load(member.average), ...working].join(' · ')));
  });
  const place = { cycle: record.cycle, token: record.token, ...record.figures };
  return [element('dl', 'figures', ...figureList(place)), element('dl', 'figures', ...members)];
}

function entry(record) {
  const tags = [element('span', 'tag', words(record.reason))];
  if (record.outcome !== 'completed') tags.push(element('span', 'tag odd', record.outcome));
  const summary = element('summary', '',
    element('time', '', moment(record.time_millis)),
    element('span', 'move', element('strong', '', move(record)), ...tags),
    element('span', 'why', sentence(record.explanation)),
    element('span', 'gap', record.gap_millis === null ? '' : `gap ${duration(record.gap_millis)}`));
  const details = element('details', '', summary, ...evidence(record));
  details.open = opened.has(record.number);
  details.addEventListener('toggle', () => (details.open ? opened.add(record.number) : opened.delete(record.number)));
  return element('li', '', details);
}

export function showHistory(records) {
  const total = records.at(-1)?.number ?? 0;
  const extent = total > records.length ? `The newest ${records.length} of ${total}. ` : '';
  say(byId('history-hint'), total === 0 ? 'Nothing has happened yet.' : `${extent}Open one for its figures.`);
  // Times are written without a date only on the day itself.
  fill(byId('history'), [new Date().getDate(), records], () => records.map(entry).reverse());
}
