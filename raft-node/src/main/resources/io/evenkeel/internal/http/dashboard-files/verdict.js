// The top of the page: who leads, why, how near a move is, and whether the cluster is the right size.

import { byId, capitalised, count, duration, figureList, fill, inIdOrder, memberFigureList, say, sentence, words } from './text.js';

// Whether what the page knows is too old to be put in the present tense.
const isDated = (state) => state === 'stale' || state === 'loading';

function headline(status, state) {
  const { leader, handover } = status;
  if (isDated(state)) return leader === null ? 'No leader when last heard' : `${leader} led when last heard`;
  if (state === 'waiting') return 'Waiting for the cluster';
  if (leader === null) return state === 'cut-off' ? 'No known leader' : 'No leader just now';
  if (!handover) return `${leader} leads`;
  const to = handover.to === null ? '' : ` to ${handover.to}`;
  return handover.awaits_run ? `${handover.from} will hand over${to} after the run in hand` : `${handover.from} is handing over${to}`;
}

function grace({ leader, grace_millis: millis }) {
  if (millis === 0) return '';
  return `${leader} is short of heap or CPU, so its lease is ${duration(millis)} longer than usual. A failover would take that much longer.`;
}

function verdict(status, state) {
  const why = sentence(status.explanation || status.problem || capitalised(words(status.reason)));
  return isDated(state) ? `At that time: ${why}` : why;
}

// Returns the headline.
export function showVerdict(status, state) {
  const title = headline(status, state);
  say(byId('headline'), title);
  say(byId('sentence'), verdict(status, state));
  say(byId('grace'), grace(status));

  const progress = status.handover ? 1 : status.move_progress;
  const rivals = status.members.filter((member) => member.role === 'candidate').map((member) => member.id);
  const named = status.handover?.to ?? (status.recommended === status.leader ? null : status.recommended);
  const target = named ?? (rivals.length === 1 ? rivals[0] : null);
  byId('nearness').hidden = status.leader === null;
  byId('progress').value = progress;
  say(byId('progress-text'), `${Math.floor(progress * 100)}%${progress > 0 && target !== null ? `, to ${target}` : ''}`);
  fill(byId('figures'), status.figures, figureList);
  fill(byId('member-figures'), inIdOrder(status.members), memberFigureList);
  return title;
}

function advice(capacity) {
  switch (capacity?.action) {
    case 'scale_out':
      return `Scale out to ${count(capacity.recommended_nodes, 'node')}`;
    case 'scale_in':
      return `Scale in to ${count(capacity.recommended_nodes, 'node')}`;
    case 'hold':
      return `Hold at ${count(capacity.nodes, 'node')}`;
    default:
      return 'No advice just now';
  }
}

export function showCapacity(capacity) {
  byId('capacity').dataset.action = capacity?.action ?? 'none';
  say(byId('advice'), advice(capacity));
  say(byId('advice-why'), sentence(capacity?.explanation ?? ''));
}
