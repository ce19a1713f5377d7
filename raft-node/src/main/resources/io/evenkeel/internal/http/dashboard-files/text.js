// Everything from the node reaches the page through here, as text and never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Leaves unchanged text alone, so that a selection survives and a screen reader does not repeat itself.
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

const shown = new WeakMap();

// Rebuilds the target's children only when the data behind them has changed.
export function fill(target, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(target) !== key) {
    shown.set(target, key);
    target.replaceChildren(...build(data));
  }
}

// Makes these the target's children. Those that stay are not moved, which would take the focus from them.
export function arrange(target, children) {
  [...target.children].filter((child) => !children.includes(child)).forEach((child) => child.remove());
  children.forEach((child, i) => {
    if (target.children[i] !== child) target.insertBefore(child, target.children[i] ?? null);
  });
}

export const words = (name) => name.replaceAll('_', ' ');

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text) => (text === '' || /[.!?]$/.test(text) ? text : `${text}.`);

export const count = (n, noun) => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const load = (value) => (value == null ? '–' : `${Math.round(value)}%`);

const figure = (value) => (value == null ? '–' : String(Number(value.toFixed(Math.abs(value) < 1 ? 2 : 1))));

export function figureList(figures) {
  return Object.entries(figures).map(([name, value]) =>
    element('div', '', element('dt', '', words(name)), element('dd', '', figure(value))));
}

export function memberFigureList(members) {
  return members.map((member) => {
    const working = Object.entries(member.figures).map(([name, value]) => `${words(name)} ${figure(value)}`);
    return element('div', '', element('dt', '', member.id), element('dd', '', [load(member.average), ...working].join(' · ')));
  });
}

export const inIdOrder = (members) => [...members].sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));

export function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 90_000) return `${Number((millis / 1000).toFixed(millis < 10_000 ? 1 : 0))} s`;
  if (millis < 5_400_000) return `${Math.round(millis / 60_000)} min`;
  return `${Math.round(millis / 3_600_000)} h`;
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const clock = (millis) => CLOCK.format(millis);

export function moment(millis) {
  const day = DAY.format(millis);
  return day === DAY.format(Date.now()) ? clock(millis) : `${day} ${clock(millis)}`;
}
