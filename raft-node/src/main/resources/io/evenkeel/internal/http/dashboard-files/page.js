// Asks the node twice a second, and says how far its answer can be trusted.

import { LoadChart } from './chart.js';
import { showHistory } from './history.js';
import { jobsPath, onJobsWanted, showJobs } from './jobs.js';
import { showMembers } from './members.js';
import { byId, count, duration, element, fill, moment, say, sentence } from './text.js';
import { showCapacity, showVerdict } from './verdict.js';

const POLL_MILLIS = 500;
const STALE_MILLIS = 4000;
const PATIENCE_MILLIS = 10_000;
const RECORDS = 20;

const chart = new LoadChart(byId('chart'));
let status = null;
let answeredAt = 0;
let tickedAt = 0;
let askingSince = 0;
let charted = { cluster: '', cycle: 0 };
let asking = false;
let records = [];
let jobs = null;
let movesSeen = '';
let historyReadsDue = 0;

async function get(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

// A node that has restarted shows old cycles, or none, until it has caught up. That is no reason to wipe the chart.
function forgetIfSuperseded(now) {
  if (now.cluster === '' || (now.cluster === charted.cluster && now.cycle <= charted.cycle)) return;
  const clockSteppedBack = now.cycle_time_millis < charted.cycle_time_millis;
  if (now.cluster !== charted.cluster || clockSteppedBack) chart.forget();
  charted = now;
}

async function ask() {
  let askedAt = Date.now();
  let now = await get('status');
  // An answer that was long in coming would make the page live for a moment, and then stale again.
  if (Date.now() - askedAt > STALE_MILLIS / 2) {
    askedAt = Date.now();
    now = await get('status');
  }
  const moves = JSON.stringify([now.cluster, now.token, now.moves, now.leader]);
  // A record gets its gap a moment after it is written, so history is read a few times after each change.
  if (moves !== movesSeen) historyReadsDue = 6;
  forgetIfSuperseded(now);
  const [recent, history, found] = await Promise.all([
    get(`recent?after=${chart.newestMillis}`),
    historyReadsDue > 0 ? get(`history?limit=${RECORDS}`) : null,
    now.named_jobs > 0 ? get(jobsPath()) : null,
  ]);
  if (history) {
    records = history.records;
    historyReadsDue--;
  }
  chart.add(recent.points, now, records);
  [status, jobs, movesSeen, answeredAt] = [now, found, moves, askedAt];
}

function state() {
  if (Date.now() - answeredAt > STALE_MILLIS) return Date.now() - askingSince > STALE_MILLIS ? 'stale' : 'loading';
  if (status.members.length === 0) return 'waiting';
  return status.problem === null ? 'live' : 'cut-off';
}

function trouble(now) {
  if (now === 'stale') {
    const silence = duration(Math.floor((Date.now() - Math.max(answeredAt, askingSince)) / 1000) * 1000);
    const below = status ? ` What follows is from ${moment(answeredAt)}, and may no longer be true.` : '';
    return ['This page is stale.', `${status?.node ?? 'The node'} has not answered for ${silence}.${below}`];
  }
  if (now === 'cut-off') {
    const loads = status.cycle_time_millis > 0 ? `, with the loads of ${moment(status.cycle_time_millis)}` : '';
    const below = `What follows is the last it heard${loads}. Another node may know better.`;
    return [`${status.node} is cut off from its cluster.`, `It reports: “${status.problem}”. ${below}`];
  }
  return ['', ''];
}

function show() {
  const now = state();
  const freshness = { loading: 'Connecting', live: 'Live', waiting: 'Waiting', 'cut-off': 'Cut off', stale: 'Stale' }[now];
  const [title, detail] = trouble(now);
  document.body.dataset.state = now;
  document.body.classList.toggle('has-members', status?.members.length > 0);
  say(byId('freshness'), freshness);
  byId('trouble').hidden = title === '';
  say(byId('trouble-title'), title);
  say(byId('trouble-detail'), detail);
  if (!status) return;

  const headline = showVerdict(status, now);
  document.title = `${now === 'live' ? headline : freshness} · Evenkeel on ${status.node}`;
  const cluster = now === 'waiting' ? [] : [count(status.members.length, 'node'), `${status.policy} policy`];
  if (status.failures_tolerated !== null) cluster.push(`can lose ${status.failures_tolerated} more`);
  if (status.mode === 'advise') cluster.push('advising only');
  say(byId('viewpoint'), [`as ${status.node} sees it`, ...cluster].join(' · '));
  say(byId('position'), now === 'waiting' ? '' : `token ${status.token} · cycle ${status.cycle}`);
  const joining = status.joining.map((node) => `${node.id} at ${node.address} is waiting to join${node.why ? `: ${node.why}` : ''}`);
  const warnings = [...status.warnings, ...joining];
  byId('warnings').hidden = warnings.length === 0;
  fill(byId('warnings'), warnings, (all) => all.map((warning) => element('li', '', sentence(warning))));
  showCapacity(status.capacity);
  showMembers(status, chart);
  showJobs(status, jobs, chart);
  showHistory(records);
}

async function tick() {
  if (document.hidden) return;
  // The node is not to blame for the time in which a hidden or sleeping page asked nothing.
  if (Date.now() - tickedAt > STALE_MILLIS / 2) askingSince = Date.now();
  tickedAt = Date.now();
  // Shown first as well, so that the page goes stale on time while a frozen node keeps a request waiting.
  show();
  if (asking) return;
  asking = true;
  try {
    await ask();
  } catch (failure) {
    console.debug('No answer from the node', failure);
  } finally {
    asking = false;
  }
  show();
}

document.addEventListener('visibilitychange', () => {
  // A hidden page asks nothing, so its title must not go on naming a leader.
  document.title = status ? `Evenkeel on ${status.node}` : 'Evenkeel';
  tick();
});
onJobsWanted(tick);
setInterval(tick, POLL_MILLIS);
tick();
