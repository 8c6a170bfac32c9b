import { clockTime, duration, number } from './words.js';

const COLOURS = ['#2a7ab0', '#d6452f', '#d9940f'];
const GREY = '#7d8c98';
const HEIGHT = 150;
const AXIS_UNITS = [[86400e3, 'd'], [3600e3, 'h'], [60e3, 'min'], [1e3, 's']];
const DURATION_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200]
  .concat([1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 1e4, 1e5, 1e6].map(days => days * 86400))
  .map(seconds => seconds * 1000);

function shortDuration(millis) {
  const [size, unit] = AXIS_UNITS.find(([each]) => millis % each === 0) ?? AXIS_UNITS.at(-1);
  return millis === 0 ? '0' : `${number(millis / size)} ${unit}`;
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 2 });

export const COUNTS = { say: number, tick: compact.format, least: 1, axis: {} };
export const DURATIONS = { say: duration, tick: shortDuration, least: 2000, axis: { incrs: DURATION_STEPS } };

function timeTicks(_, ticks, _axis, _space, step) {
  const day = ticks.at(-1) - ticks[0] >= 86400e3 ? { day: 'numeric', month: 'short' } : {};
  const time = step < 86400e3 ? { hour: '2-digit', minute: '2-digit', second: step < 60e3 ? '2-digit' : undefined } : {};
  return ticks.map(tick => new Date(tick).toLocaleString('en-GB', { ...day, ...time }));
}

function drawOnsets(plot, onsets) {
  plot.ctx.fillStyle = GREY;
  for (const onset of onsets.filter(time => time >= plot.scales.x.min)) {
    plot.ctx.fillRect(plot.valToPos(onset, 'x', true), plot.bbox.top, 2 * devicePixelRatio, plot.bbox.height);
  }
}

/** The chart in words, for a screen reader. */
function describe(title, labels, [times, ...lines], unit) {
  const figures = lines.map((line, i) => {
    const known = line.filter(value => value != null);
    return `${labels[i]} ${unit.say(line.at(-1))} at the end, and at most ${unit.say(known.length ? Math.max(...known) : null)}`;
  });
  return times.length ? `${title}, from ${clockTime(times[0])} to ${clockTime(times.at(-1))}: ${figures.join('; ')}` : title;
}

/**
 * Draws in the card's .chart. The result's show takes the times and a list of values for each label, the time to start at,
 * and the times at which troubles began.
 */
export function chart(card, labels, unit) {
  const parent = card.querySelector('.chart');
  const axis = { stroke: GREY, grid: { stroke: `${GREY}33` }, ticks: { show: false } };
  const size = () => ({ width: parent.clientWidth, height: HEIGHT });
  // Without a pointer on the chart, the legend gives the latest values.
  const legend = say => (plot, value, line, at) => say(at == null ? plot.data[line]?.at(-1) : value);
  let onsets = [];
  const plot = new uPlot({
    ...size(),
    ms: 1,
    cursor: { drag: { x: false } },
    series: [
      { label: 'at', value: legend(time => (time == null ? 'unknown' : clockTime(time))) },
      ...labels.map((label, i) => ({ label, stroke: COLOURS[i], width: 2, points: { show: false }, value: legend(unit.say) })),
    ],
    scales: { y: { range: (_, low, high) => [0, Math.max(unit.least, high * 1.1)] } },
    axes: [
      { ...axis, size: 28, space: 90, values: timeTicks },
      { ...axis, ...unit.axis, size: 56, values: (_, ticks) => ticks.map(tick => unit.tick(tick)) },
    ],
    hooks: { draw: [drawn => drawOnsets(drawn, onsets)] },
  }, [[], ...labels.map(() => [])], parent);
  const resizing = new ResizeObserver(() => plot.setSize(size()));
  resizing.observe(parent);
  return {
    show(columns, from, troublesBegan) {
      const first = Math.max(0, columns[0].findLastIndex(time => time <= from));
      const data = columns.map(column => column.slice(first));
      onsets = troublesBegan;
      plot.setData(data);
      parent.ariaLabel = describe(card.querySelector('h2, h3').textContent, labels, data, unit);
    },
    destroy() {
      resizing.disconnect();
      plot.destroy();
    },
  };
}
