// Where each job runs, what it costs and why it last moved. The node does the searching, so that a page never holds
// thousands. Rows are updated in place, so they stay open and keep the focus.

import { arrange, byId, count, element, fill, inIdOrder, moment, say, sentence, words } from './text.js';

const FIRST_ROWS = 15;
const MORE_ROWS = 100;
const ANY = '*';

let limit = FIRST_ROWS;
let rows = new Map();

export function jobsPath() {
  const conditions = new URLSearchParams({ limit, search: byId('job-search').value.trim(), sort: byId('job-sort').value });
  if (byId('job-leader').value !== ANY) conditions.set('leader', byId('job-leader').value);
  return `jobs?${conditions}`;
}

export function onJobsWanted(ask) {
  byId('job-filters').addEventListener('input', () => {
    limit = FIRST_ROWS;
    ask();
  });
  byId('more-jobs').addEventListener('click', () => {
    limit += MORE_ROWS;
    ask();
  });
}

function place(job, colour) {
  if (job.leader === null) return [element('span', 'tag bad', 'no leader')];
  const leader = element('span', 'id', job.leader);
  leader.style.setProperty('--node', colour);
  if (job.handover !== null) return [leader, element('span', 'tag odd', `moving to ${job.handover.to ?? 'any node'}`)];
  return job.recommended === null ? [leader] : [leader, element('span', 'tag odd', `better on ${job.recommended}`)];
}

function why({ leader, explanation, last_move: move }) {
  if (leader === null || move === null) return [sentence(explanation)];
  const from = move.from === null ? '' : ` from ${move.from}`;
  return [element('time', '', moment(move.time_millis)), element('span', 'tag', words(move.reason) + from), sentence(move.explanation)];
}

function row(job, colour) {
  const item = rows.get(job.name) ?? element('li', '', element('details', '', element('summary', 'job'), element('p', 'hint')));
  const [summary, detail] = item.firstChild.children;
  fill(summary, [new Date().getDate(), job, colour], () => [
    element('strong', '', job.name),
    element('span', 'move', ...place(job, colour)),
    element('span', 'cost', job.cost === null ? '–' : `${job.cost.toFixed(1)}%`),
    element('span', 'why', ...why(job)),
  ]);
  say(detail, `${sentence(job.explanation)} Offered by ${count(job.candidates, 'node')}; token ${job.token}.`);
  return item;
}

function offerLeaders(status) {
  const menu = byId('job-leader');
  const chosen = menu.value;
  fill(menu, inIdOrder(status.members).map((member) => member.id), (ids) =>
    [new Option('On any node', ANY), new Option('With no leader', ''), ...ids.map((id) => new Option(`On ${id}`, id))]);
  if (menu.value !== chosen && [...menu.options].some((option) => option.value === chosen)) menu.value = chosen;
}

export function showJobs(status, found, chart) {
  byId('work').hidden = found === null;
  if (found === null) return;
  offerLeaders(status);
  say(byId('jobs-vacant'), status.vacant_jobs === 0 ? '' : `${count(status.vacant_jobs, 'job')} with no leader`);
  const extent = found.matches > found.jobs.length ? `The first ${found.jobs.length} of ${found.matches}. ` : '';
  say(byId('jobs-hint'), found.matches === 0 ? 'No job matches.' : `${extent}Cost is a job's part of its node's load.`);
  byId('more-jobs').hidden = extent === '';
  rows = new Map(found.jobs.map((job) => [job.name, row(job, chart.colourOf(job.leader))]));
  arrange(byId('jobs'), [...rows.values()]);
}
