// Names and messages come from users' data, so they are only ever set as text.
import { chart, COUNTS, DURATIONS } from './charts.js';
import { clockTime, count, duration, number, sentence } from './words.js';

const POLL_MILLIS = 1000;
const TIMEOUT_MILLIS = 3000;
const OLD_AFTER_MILLIS = 5000;
const USUAL_SPAN_MILLIS = 600_000;
const PARTITIONS_SHOWN = 200;

/** Why there are no new figures, and what to do. The server cannot say these itself. */
const SILENCES = {
  starting: ['The job is starting', 'this page goes on once it reads its input'],
  hangs: ['The job does not answer', 'it is frozen or overloaded, or the network is down; check its process'],
  gone: ['The job has ended or cannot be reached', 'check its process, and the end of its standard error'],
  stale: ['The job gives no new figures', 'check its process, and that its standard error is being read'],
};

const byId = id => document.getElementById(id);

/** Leaves equal text alone, so that it can be selected and is not read out again. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function resize(parent, length, create) {
  while (parent.children.length > length) parent.lastElementChild.remove();
  while (parent.children.length < length) parent.append(create());
  return [...parent.children];
}

/** The first cell of each row is its heading. */
function fillTable(table, rows) {
  const newRow = () => {
    const tr = document.createElement('tr');
    tr.append(Object.assign(document.createElement('th'), { scope: 'row' }));
    return tr;
  };
  const shown = resize(table.tBodies[0], rows.length, newRow);
  shown.forEach((tr, i) => resize(tr, rows[i].length, () => document.createElement('td')).forEach((cell, j) => setText(cell, rows[i][j])));
  return shown;
}

function partitionCells(partition, input) {
  const offsets = partition.offsets;
  const name = partition.name === input.held_by ? `${partition.name} (holds)` : partition.name;
  const cells = [name, partition.state.replaceAll('_', ' '), partition.watermark ?? 'none'];
  const logEnds = offsets?.replicas.map(replica => `${replica.id}: ${number(replica.log_end)}${replica.in_sync ? '' : ' (out of sync)'}`);
  return input.topic
    ? [...cells, ...[partition.lag, offsets?.last_stable, offsets?.high_watermark].map(number), logEnds?.join(', ') ?? 'unknown']
    : cells;
}

/** Of too many, the holder and then those with the lowest watermarks. */
function partitionsToShow({ partitions, held_by: holder }) {
  const rank = partition => (partition.name === holder ? -Infinity : partition.watermark ? Date.parse(partition.watermark) : -Number.MAX_VALUE);
  return partitions.length > PARTITIONS_SHOWN ? partitions.toSorted((a, b) => rank(a) - rank(b)).slice(0, PARTITIONS_SHOWN) : partitions;
}

function inputView({ name, topic }) {
  const section = byId('input').content.firstElementChild.cloneNode(true);
  const part = selector => section.querySelector(selector);
  byId('inputs').append(section);
  section.ariaLabel = part('h2').textContent = topic && name !== 'input' ? `${name} (${topic})` : topic ?? name;
  part('.scroll').ariaLabel = `Partitions of ${section.ariaLabel}`;
  if (!topic) section.querySelectorAll('.of-topic').forEach(node => node.remove());
  const charts = [
    [chart(part('.stalled'), ['still for'], DURATIONS), ['stalled_ms']],
    [chart(part('.trail'), ['behind by'], DURATIONS), ['trail_ms']],
    ...(topic ? [[chart(part('.waiting'), ['unread', 'unreplicated', 'in transactions'], COUNTS), ['unread', 'unreplicated', 'in_transactions']]] : []),
  ];
  return {
    show(input, times, history, from, onsets) {
      setText(part('.watermark'), input.watermark ? `The watermark is at ${input.watermark}.` : 'There is no watermark yet.');
      setText(part('.cause'), sentence(input.cause ?? 'no partition holds the watermark'));
      setText(part('.remedy'), input.remedy ? sentence(input.remedy) : '');
      const shown = partitionsToShow(input);
      const hidden = input.partitions.length - shown.length;
      part('.partitions').hidden = shown.length === 0;
      setText(part('.more'), hidden ? `And ${count(hidden, 'partition')} with higher watermarks.` : '');
      fillTable(part('.partitions table'), shown.map(partition => partitionCells(partition, input)))
        .forEach((tr, i) => tr.classList.toggle('holder', shown[i].name === input.held_by));
      charts.forEach(([each, figures]) => each.show([times, ...figures.map(figure => history?.[figure] ?? [])], from, onsets));
    },
    destroy() {
      charts.forEach(([each]) => each.destroy());
      section.remove();
    },
  };
}

const rates = chart(byId('rates'), ['read', 'lost'], COUNTS);
let views = [];
let viewedInputs;
/** The last answer: its status and history, and when it was asked for, by this machine's clock. */
let latest;
let silence;

function showFigures() {
  if (!latest) return;
  const { status, history } = latest;
  byId('figures').hidden = false;
  const fates = ['counted', 'late', 'future', 'malformed', 'duplicate', 'filtered'].filter((fate, i) => i < 2 || status[fate] > 0);
  setText(byId('ledger'), `${count(status.read, 'row')} read: ${fates.map(fate => `${number(status[fate])} ${fate}`).join(', ')}`);
  fillTable(byId('stages'), status.stages.map(stage => [stage.name, ...[stage.received, stage.emitted, stage.late, stage.state_entries].map(number)]));

  // Another job may have taken the port.
  const inputs = JSON.stringify(status.inputs.map(input => [input.name, input.topic]));
  if (inputs !== viewedInputs) {
    views.forEach(view => view.destroy());
    views = status.inputs.map(inputView);
    viewedInputs = inputs;
  }
  const now = Date.parse(status.time);
  const onsets = status.verdicts.filter(verdict => verdict.since).map(verdict => Date.parse(verdict.since));
  const from = byId('whole').checked ? 0 : Math.min(now - USUAL_SPAN_MILLIS, ...onsets.map(onset => onset - (now - onset) / 4));
  rates.show([history.time_ms, history.read_per_second, history.lost_per_second], from, onsets);
  views.forEach((view, i) => view.show(status.inputs[i], history.time_ms, history.inputs[i], from, onsets));
}

function advice({ remedy, since }) {
  return [since && `Since ${clockTime(since)}.`, remedy && sentence(remedy)].filter(Boolean).join(' ');
}

/** Runs by the clock, so that figures grow old on the page even while a request hangs. */
function showVerdicts() {
  const age = latest && latest.status.age_ms + Math.max(0, Date.now() - latest.askedAt);
  const isOld = age > OLD_AFTER_MILLIS;
  const saysWhy = latest?.status.verdicts.some(verdict => verdict.kind === 'blocked') && Date.now() - latest.askedAt < OLD_AFTER_MILLIS;
  const why = silence ?? (isOld && !saysWhy ? 'stale' : null);
  let verdicts = latest?.status.verdicts ?? [];
  if (why) {
    const [message, remedy] = SILENCES[why];
    verdicts = [
      { kind: why, severity: why === 'starting' ? 'warning' : 'alarm', remedy, message: latest ? `${message}: these figures are ${duration(age)} old` : message },
      ...verdicts.filter(verdict => verdict.severity !== 'ok').map(verdict => ({ ...verdict, message: `When last heard: ${verdict.message}` })),
    ];
  }
  const [worst, ...others] = verdicts;
  if (!worst) return;

  const isLive = !why && !isOld;
  document.body.classList.toggle('old', !isLive);
  setText(byId('connection'), isLive ? 'live' : latest ? `figures are ${duration(age)} old` : 'no figures yet');
  const banner = byId('verdict');
  if (banner.dataset.kind !== worst.kind) {
    // Only a change of kind is read out, as the numbers change every second.
    const [title] = worst.message.split(':');
    setText(byId('announcement'), title);
    document.title = `${title} – Tidemark`;
  }
  Object.assign(banner.dataset, { kind: worst.kind, severity: worst.severity });
  setText(banner.querySelector('h1'), worst.message);
  setText(banner.querySelector('p'), advice(worst));
  resize(byId('alerts'), others.length, () => document.createElement('li')).forEach((item, i) => {
    item.dataset.severity = others[i].severity;
    setText(item, `${others[i].message}. ${advice(others[i])}`);
  });
}

async function ask(route) {
  const response = await fetch(route, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (!response.ok) throw Object.assign(new Error(`${route}: ${response.status}`), { status: response.status });
  return response.json();
}

async function poll() {
  const askedAt = Date.now();
  try {
    const [status, history] = await Promise.all([ask('status'), ask('history')]);
    latest = { status, history, askedAt };
    silence = null;
  } catch (error) {
    silence = error.status === 503 ? 'starting' : ['TimeoutError', 'AbortError'].includes(error.name) ? 'hangs' : 'gone';
  }
  setTimeout(poll, POLL_MILLIS);
  showVerdicts();
  showFigures();
}

byId('whole').addEventListener('change', showFigures);
document.addEventListener('visibilitychange', showVerdicts);
setInterval(showVerdicts, POLL_MILLIS);
poll();
