'use strict';
// Names and messages come from users' data, so they are only ever set as text.

const POLL_MILLIS = 1000;
const POINTS_KEPT = 600;
const PARTITIONS_SHOWN = 200;
const COLOURS = ['#2a7ab0', '#d6452f', '#d9940f'];

const number = value => (value == null ? 'unknown' : value.toLocaleString('en-US'));
const sum = (items, part) => items.reduce((total, item) => total + (part(item) || 0), 0);

function element(tag, text, className = '') {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function row(cells, className) {
  const tr = element('tr', '', className);
  tr.append(...cells.map(cell => element('td', cell)));
  return tr;
}

/** Returns a function that adds one point to each of the chart's lines. */
function chart(parent, labels) {
  const data = [[], ...labels.map(() => [])];
  const axis = { stroke: '#7d8c98', grid: { stroke: '#7d8c9833' }, ticks: { show: false } };
  const size = () => ({ width: parent.clientWidth, height: 180 });
  const plot = new uPlot({
    ...size(),
    series: [{}, ...labels.map((label, i) => ({ label, stroke: COLOURS[i], width: 2 }))],
    scales: { y: { range: (_, low, high) => [0, Math.max(1, high * 1.1)] } },
    axes: [axis, { ...axis, size: 70 }],
  }, data, parent);
  new ResizeObserver(() => plot.setSize(size())).observe(parent);
  return (seconds, ...values) => {
    [seconds, ...values].forEach((value, i) => {
      data[i].push(value);
      data[i].splice(0, data[i].length - POINTS_KEPT);
    });
    plot.setData(data);
  };
}

function unreplicated(offsets) {
  const logEnd = offsets?.replicas.find(replica => replica.id === offsets.leader)?.log_end;
  return logEnd == null || offsets.high_watermark == null ? 0 : logEnd - offsets.high_watermark;
}

function undecided(offsets) {
  return offsets?.last_stable == null || offsets.high_watermark == null ? 0 : offsets.high_watermark - offsets.last_stable;
}

function partitionRow(partition, input) {
  const offsets = partition.offsets;
  const ofTopic = [
    number(partition.lag),
    number(offsets?.last_stable),
    number(offsets?.high_watermark),
    offsets?.replicas.map(replica => `${replica.id}: ${number(replica.log_end)}${replica.in_sync ? '' : ' (out of sync)'}`).join(', ') ?? 'unknown',
  ];
  const cells = [partition.name, partition.state.replaceAll('_', ' '), partition.watermark ?? 'none'];
  return row([...cells, ...ofTopic.map(cell => (input.topic ? cell : ''))], partition.name === input.held_by ? 'holder' : '');
}

/** Returns a function that shows the input's latest status. */
function inputView() {
  const section = document.getElementById('input').content.firstElementChild.cloneNode(true);
  document.getElementById('inputs').append(section);
  const part = selector => section.querySelector(selector);
  const trail = chart(part('.trail'), ['seconds']);
  const waiting = chart(part('.waiting'), ['unread', 'unreplicated', 'in transactions']);
  return (input, seconds) => {
    const partitions = input.partitions;
    part('h1').textContent = `${input.topic ?? input.name}: ${input.watermark ?? 'no watermark yet'}`;
    part('.cause').textContent = input.cause ?? 'No partition holds the watermark.';
    part('.remedy').textContent = input.remedy ?? '';
    const lowestFirst = [...partitions].sort((a, b) => (Date.parse(a.watermark) || 0) - (Date.parse(b.watermark) || 0));
    const shown = partitions.length > PARTITIONS_SHOWN ? lowestFirst.slice(0, PARTITIONS_SHOWN) : partitions;
    part('.scroll tbody').replaceChildren(...shown.map(partition => partitionRow(partition, input)));
    trail(seconds, input.watermark && input.high_mark ? Math.max(0, Date.parse(input.high_mark) - Date.parse(input.watermark)) / 1000 : null);
    waiting(seconds, sum(partitions, p => p.lag), sum(partitions, p => unreplicated(p.offsets)), sum(partitions, p => undecided(p.offsets)));
  };
}

const inputViews = [];
const rates = chart(document.getElementById('rates'), ['read', 'late']);
let previous;

function show(status) {
  const seconds = Date.parse(status.time) / 1000;
  const fates = ['counted', 'late', 'future', 'malformed', 'duplicate', 'filtered'].filter((fate, i) => i < 2 || status[fate] > 0);
  document.getElementById('ledger').textContent =
    `${number(status.read)} rows read: ${fates.map(fate => `${number(status[fate])} ${fate}`).join(', ')}`;
  document.getElementById('alerts').replaceChildren(...status.alerts.map(alert =>
    element('p', `${alert.kind.replaceAll('_', ' ')}${alert.partition == null ? '' : ` on partition ${alert.partition}`}: ${alert.message}`, 'alert')));
  status.inputs.forEach((input, i) => (inputViews[i] ??= inputView())(input, seconds));
  document.querySelector('#stages tbody').replaceChildren(...status.stages.map(stage =>
    row([stage.name, ...[stage.received, stage.emitted, stage.late, stage.state_entries].map(number)])));
  const elapsed = previous ? seconds - Date.parse(previous.time) / 1000 : 0;
  if (elapsed > 0) {
    rates(seconds, ...['read', 'late'].map(count => Math.round(Math.max(0, status[count] - previous[count]) / elapsed)));
  }
  previous = status;
}

async function poll() {
  const connection = document.getElementById('connection');
  const response = await fetch('status').catch(() => null);
  connection.className = response ? '' : 'lost';
  connection.textContent = response ? 'live' : 'the job does not answer; these figures are old';
  setTimeout(poll, POLL_MILLIS);
  if (response?.ok) {
    show(await response.json());
  }
}

poll();
