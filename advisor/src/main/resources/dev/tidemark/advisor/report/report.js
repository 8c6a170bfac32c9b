// Everything in the data may be users' text, so it is only ever set with textContent.
const data = JSON.parse(document.getElementById('data').textContent);
const byId = id => document.getElementById(id);
const color = name => () => getComputedStyle(document.documentElement).getPropertyValue('--' + name);
const number = value => value.toLocaleString('en-US');
const percent = (part, whole) => +(100 * part / Math.max(whole, 1)).toPrecision(3) + '%';

const rows = count => number(count) + (count === 1 ? ' row' : ' rows');

const DURATION_TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5,
  36e5, 72e5, 216e5, 432e5, ...[1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 1e4, 1e5, 1e7, 1e9, 1e11].map(days => days * 864e5)];

function append(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function showText() {
  document.title = 'Tidemark: ' + data.title;
  byId('title').textContent = data.title;
  byId('headline').textContent = data.headline;
  data.details.forEach(line => append(byId('details'), 'p', line));
  for (const finding of data.findings) {
    const card = append(byId('findings'), 'li', '', 'card finding');
    append(card, 'p', finding.evidence);
    append(card, 'p', finding.remedy);
  }
  byId('findings-section').hidden = !data.findings.length;
  byId('rule').textContent = data.rule;
  byId('reset').textContent = data.lasts ? 'Back to recommended' : 'Back to the least for this sample';
  byId('settings-heading').textContent = data.settings_heading;
  byId('events-heading').textContent = 'Event time against ' + (data.has_arrivals ? 'arrival' : 'row') + ' (UTC)';
  if (data.sessions) byId('lost-key').textContent = 'lost unless an open session takes it';
  byId('partitions').hidden = !data.partitions.length;
  byId('partitions-heading').textContent = data.partitions.length < data.partition_count
    ? `The ${data.partitions.length} largest partitions` : 'Partitions';
  for (const partition of data.partitions) {
    const row = append(document.querySelector('tbody'), 'tr', '');
    append(row, 'th', partition.name).scope = 'row';
    [number(partition.rows), percent(partition.out_of_order, partition.rows), roughly(partition.behind_ms), roughly(partition.silence_ms)]
      .forEach((cell, i) => append(row, 'td', cell).dataset.label = document.querySelectorAll('thead th')[i + 1].textContent);
  }
}

let delay = data.recommended_delay_ms;
// A close-up tells more only if it is long enough to show rows falling below the watermark.
const closeUpSpan = Math.max(...data.close_up.time) - Math.min(...data.close_up.time);
let closeUp = data.close_up.row.length < data.events && closeUpSpan > 2 * delay && data.close_up.need.some(need => need > delay);

/** The rows that a delay loses, which between two round delays may be known only as an upper bound. */
function lossAt(millis, curve = data.curves[0]) {
  const point = curve.delay.findLastIndex(from => from <= millis);
  return {lost: curve.lost[point], exact: millis <= curve.exact_up_to[point]};
}

const lostAt = millis => lossAt(millis).lost;
const lossText = ({lost, exact}) => `${exact ? '' : 'at most '}${number(lost)} of ${rows(data.events)} (${percent(lost, data.events)})`;

function showVerdict(badge, {lost, exact}) {
  const over = lost > data.allowed;
  badge.textContent = !over ? 'within budget' : exact ? 'over budget' : 'may be over budget';
  badge.classList.toggle('over', over);
}

async function copy(code, name) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    return `Copied the setting for ${name}.`;
  } catch {
    getSelection().selectAllChildren(code);
    return 'This browser does not let the page copy. The setting is selected; copy it with the keyboard.';
  }
}

/** Returns the function that brings the setting up to date with the slider. */
function addSetting(setting) {
  const item = append(byId('settings'), 'div', '', 'setting'), head = append(item, 'div', '', 'setting-head');
  append(head, 'h3', setting.name);
  const loss = append(head, 'span', '', 'hint'), badge = append(head, 'span', '', 'badge');
  const button = append(head, 'button', 'Copy'), code = append(item, 'pre', '');
  button.type = 'button';
  button.setAttribute('aria-label', 'Copy the setting for ' + setting.name);
  button.addEventListener('click', async () => {
    const said = await copy(code, setting.name);
    byId('copied').textContent = said;
    button.textContent = said.startsWith('Copied') ? 'Copied' : 'Selected';
  });
  return () => {
    const millis = delay === data.recommended_delay_ms ? setting.delay_ms : delay + setting.lateness_ms;
    const own = lossAt(millis, data.curves[setting.curve]);
    code.textContent = setting.before + SPELLINGS[setting.spelling](millis) + setting.after;
    loss.textContent = 'loses ' + lossText(own);
    button.textContent = 'Copy';
    showVerdict(badge, own);
  };
}

const axis = options => ({
  stroke: color('muted'), font: '12px system-ui, sans-serif',
  grid: {stroke: color('line'), width: 1}, ticks: {show: false}, size: 26, gap: 8, ...options,
});
const durationAxis = options => axis({incrs: DURATION_TICKS, values: (_, ticks) => ticks.map(exactly), ...options});
const line = (name, width) => ({stroke: color(name), width, points: {show: false}});
const dots = (name, size) => ({paths: () => null, points: {show: true, size, width: 0, fill: color(name)}});

/** Shows as much of the date and the time of day as the ticks' distance calls for. */
function timeAxis(options) {
  const label = (millis, step) => {
    const iso = Math.abs(millis) < 2e14 ? new Date(millis).toISOString() : '';
    if (step >= 864e5) return iso.slice(0, 10);
    return step >= 6e4 ? iso.slice(5, 16).replace('T', ' ') : iso.slice(11, step >= 1e3 ? 19 : 23);
  };
  return axis({incrs: DURATION_TICKS, values: (_, ticks, __, ___, step) => ticks.map(tick => label(tick, step)), ...options});
}

const positionAxis = () => data.has_arrivals ? timeAxis({space: 100}) : axis({space: 90});
const positions = points => data.has_arrivals
  ? points.arrival.map(arrival => arrival ?? points.arrival.find(known => known !== null) ?? 0) : points.row;

function chart(id, height, options, series) {
  const holder = byId(id);
  const plot = new uPlot({
    width: holder.clientWidth, height, legend: {show: false}, cursor: {points: {show: false}},
    padding: [10, 24, 0, 0], ...options, scales: {x: {time: false}, ...options.scales},
  }, series, holder);
  new ResizeObserver(() => plot.width !== holder.clientWidth && plot.setSize({width: holder.clientWidth, height})).observe(holder);
  return plot;
}

/** Up to where little is left to lose; a far tail would squeeze the part that matters into a corner. */
function curveSeries() {
  const end = Math.max(delay, 2.5 * data.recommended_delay_ms, 1);
  const xs = [...data.curves[0].delay.filter(point => point < end), ...(delay < end ? [delay] : []), end].sort((a, b) => a - b);
  const share = x => 100 * lostAt(x) / data.events;
  return [xs, xs.map(share), xs.map(() => 100 * data.budget), xs.map(x => x === delay ? share(x) : null)];
}

function lagSeries() {
  const xs = positions(data.sample), size = Math.ceil(xs.length / 90), series = [[], [], [], []];
  for (let start = 0; start < xs.length; start += size) {
    const behind = data.sample.behind.slice(start, start + size).sort((a, b) => a - b);
    [xs[start], behind.at(-1), behind[behind.length >> 1], delay].forEach((value, i) => series[i].push(value));
  }
  return series;
}

function eventSeries() {
  const points = closeUp ? data.close_up : data.sample;
  const timesWhere = lost => points.time.map((time, i) => (points.need[i] > delay) === lost ? time : null);
  return [positions(points), timesWhere(false), timesWhere(true), points.frontier.map(at => at === null ? null : at - delay)];
}

showText();
const settings = data.settings.map(addSetting);
const curve = chart('curve', 230, {
  series: [{}, {...line('kept', 2), paths: uPlot.paths.stepped({align: 1})}, {...line('muted', 1), dash: [5, 5]}, dots('mark', 11)],
  axes: [durationAxis({space: 70}), axis({size: 56, values: (_, ticks) => ticks.map(tick => +tick.toPrecision(3) + '%')})],
  scales: {y: {range: (_, __, top) => [0, 1.1 * Math.min(top, Math.max(1200 * data.budget, 100 * lostAt(delay) / data.events))]}},
}, curveSeries());
const lag = chart('lag', 230, {
  series: [{}, line('lost', 1), line('kept', 2), line('mark', 2)],
  axes: [positionAxis(), durationAxis({size: 64})],
}, lagSeries());
const events = chart('events', 320, {
  series: [{}, dots('kept', 4), dots('lost', 8), {...line('mark', 2), paths: uPlot.paths.stepped({align: -1})}],
  axes: [positionAxis(), timeAxis({size: 104, space: 40})],
  scales: {y: {range: (_, low, high) => [low - (high - low) / 30 - 1, high + (high - low) / 30 + 1]}},
}, eventSeries());

function update() {
  byId('slider').value = data.stops.findLastIndex(stop => stop <= delay);
  byId('slider').setAttribute('aria-valuetext', exactly(delay));
  byId('delay').textContent = exactly(delay);
  byId('typed').value = exactly(delay);
  showProblem('');
  byId('loss').textContent = lossText(lossAt(delay));
  showVerdict(byId('verdict'), lossAt(delay));
  settings.forEach(updateSetting => updateSetting());
  byId('zoom').textContent = closeUp ? `Showing ${rows(data.close_up.row.length)} in a run; see the whole stream` : 'Showing the whole stream; see a close-up';
  byId('zoom').hidden = data.close_up.row.length >= data.events;
  curve.setData(curveSeries());
  lag.setData(lagSeries());
  events.setData(eventSeries());
}

function showProblem(message) {
  byId('problem').textContent = message;
  byId('typed').setAttribute('aria-invalid', message !== '');
}

byId('slider').max = data.stops.length - 1;
byId('slider').addEventListener('input', event => { delay = data.stops[event.target.value]; update(); });
byId('typed').addEventListener('change', event => {
  const millis = parseDuration(event.target.value);
  if (Number.isNaN(millis)) return showProblem('Write a delay with its unit, like 250ms, 90s or 1h30m.');
  delay = millis;
  update();
});
byId('reset').addEventListener('click', () => { delay = data.recommended_delay_ms; update(); });
byId('zoom').addEventListener('click', () => { closeUp = !closeUp; update(); });
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', update);
update();
