// Numbers, durations and times as a person would write them.

const UNITS = [[86400, 'day'], [3600, 'hour'], [60, 'minute'], [1, 'second']];

export const number = value => (value == null ? 'unknown' : value.toLocaleString('en-US', { maximumFractionDigits: 2 }));
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** Cut to two neighbouring units, as the server's sentences are. */
export function duration(millis) {
  if (millis == null) return 'unknown';
  const seconds = Math.floor(millis / 1000);
  const first = UNITS.findIndex(([size]) => seconds >= size);
  if (first < 0) return millis === 0 ? '0 seconds' : 'under a second';
  const [[size, name], smaller] = UNITS.slice(first);
  const rest = smaller ? Math.floor((seconds % size) / smaller[0]) : 0;
  return count(Math.floor(seconds / size), name) + (rest ? ` ${count(rest, smaller[1])}` : '');
}

/** By the reader's own clock, with the date unless that is today. */
export function clockTime(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString('en-GB', { dateStyle: isToday ? undefined : 'medium', timeStyle: 'medium' });
}

/** A full stop, and a capital unless the first word is a command that must be typed as it is. */
export const sentence = text => `${text.startsWith('tidemark ') ? text : text[0].toUpperCase() + text.slice(1)}.`;
