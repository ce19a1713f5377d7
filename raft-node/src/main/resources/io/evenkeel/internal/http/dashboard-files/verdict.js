// The top of the page: who leads, why, how near a move is, and whether the cluster is the right size.

import { byId, capitalised, count, figureList, fill, say, sentence, words } from './text.js';

function headline(status, state) {
  const { leader, handover } = status;
  if (state === 'stale') return leader === null ? 'No leader when last heard' : `${leader} led when last heard`;
  if (state === 'waiting') return 'Waiting for the cluster';
  if (leader === null) return state === 'cut-off' ? 'No known leader' : 'No leader just now';
  if (handover) return `${handover.from} is handing over${handover.to === null ? '' : ` to ${handover.to}`}`;
  return `${leader} leads`;
}

function verdict(status, state) {
  const why = sentence(status.explanation || status.problem || capitalised(words(status.reason)));
  return state === 'stale' ? `At that time: ${why}` : why;
}

// Returns the headline.
export function showVerdict(status, state) {
  const title = headline(status, state);
  say(byId('headline'), title);
  say(byId('sentence'), verdict(status, state));

  const progress = status.handover ? 1 : status.move_progress;
  const rivals = status.members.filter((member) => member.role === 'candidate').map((member) => member.id);
  const named = status.handover?.to ?? (status.recommended === status.leader ? null : status.recommended);
  const target = named ?? (rivals.length === 1 ? rivals[0] : null);
  byId('nearness').hidden = status.leader === null;
  byId('progress').value = progress;
  say(byId('progress-text'), `${Math.floor(progress * 100)}%${progress > 0 && target !== null ? `, to ${target}` : ''}`);
  fill(byId('figures'), status.figures, figureList);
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
