// One row for each node, which is also the chart's legend. Rows are updated in place, so they keep the focus.

import { arrange, byId, count, element, inIdOrder, load, say } from './text.js';

const rows = new Map();
let chosen = null;

function newRow(id, chart) {
  const parts = {
    role: element('span', 'role'),
    average: element('span', 'average'),
    bar: element('span', 'bar'),
    tick: element('span', 'tick'),
    share: element('span', 'share'),
    note: element('span', 'note'),
  };
  const button = element('button', 'member',
    element('span', 'id', id), parts.role, parts.average,
    element('span', 'track', parts.bar, parts.tick), parts.share, parts.note);
  button.addEventListener('pointerenter', () => chart.follow(id));
  button.addEventListener('pointerleave', () => chart.follow(chosen));
  button.addEventListener('click', () => {
    chosen = chosen === id ? null : id;
    rows.forEach((row, each) => row.button.setAttribute('aria-pressed', each === chosen));
    chart.follow(chosen);
  });
  button.setAttribute('aria-pressed', false);
  return { ...parts, button, item: element('li', '', button) };
}

function notes(member) {
  const found = [member.absence, member.why];
  if (member.sample_problem !== null && !member.why?.includes(member.sample_problem)) {
    found.push(`no load: ${member.sample_problem}`);
  }
  if (member.drained && !member.why?.includes('drained')) found.push('drained');
  if (member.never_lead && member.why === null) found.push('never leads');
  for (const [key, value] of Object.entries(member.disagrees)) found.push(`asks for ${key}=${value}`);
  return found.filter(Boolean).join('; ');
}

function share({ named_jobs: jobs, jobs_cost: cost }) {
  return count(jobs, 'named job') + (cost > 0 ? `, costing ${load(cost)}` : '');
}

function update(row, member, colour, hasJobs) {
  row.button.dataset.role = member.role;
  row.button.title = `${member.id} at ${member.address}`;
  row.button.style.setProperty('--node', colour);
  row.bar.style.width = `${member.average ?? 0}%`;
  row.tick.hidden = member.sample === null;
  row.tick.style.left = `${member.sample ?? 0}%`;
  say(row.role, member.role);
  say(row.average, load(member.average));
  say(row.share, hasJobs ? share(member) : '');
  say(row.note, notes(member));
}

export function showMembers(status, chart) {
  const ids = inIdOrder(status.members).map((member) => member.id);
  for (const id of rows.keys()) {
    if (!ids.includes(id)) rows.delete(id);
  }
  for (const member of status.members) {
    if (!rows.has(member.id)) rows.set(member.id, newRow(member.id, chart));
    update(rows.get(member.id), member, chart.colourOf(member.id), status.named_jobs > 0);
  }
  if (chosen !== null && !rows.has(chosen)) chart.follow((chosen = null));
  byId('members').classList.toggle('many', ids.length > 6);
  byId('members').style.setProperty('--longest-id', Math.max(0, ...ids.map((id) => id.length)));
  arrange(byId('members'), ids.map((id) => rows.get(id).item));
}
