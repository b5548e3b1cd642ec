// A figure over time, drawn by uPlot in the page's colours.

import { time } from "./words.js";

const HEIGHT = 150;
const SHORTEST_SPAN_SECONDS = 60;

/** Returns the function that gives it its points. The scale reaches `least` however small they are. */
export function plot(element, { colour, spell, least }) {
  const style = (name) => () => getComputedStyle(element).getPropertyValue(name);
  const axis = { stroke: style("--faint"), font: "11px system-ui, sans-serif", ticks: { show: false } };
  const chart = new uPlot({
    width: 0,
    height: HEIGHT,
    padding: [14, 24, 0, 0],
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: { range: (_, first, last) => [Math.min(first, last - SHORTEST_SPAN_SECONDS), last] },
      y: { range: (_, low, high) => [0, Math.max(least, (high ?? 0) * 1.15)] },
    },
    axes: [
      { ...axis, size: 26, space: 90, grid: { show: false }, values: (_, ticks) => ticks.map((tick) => time(tick * 1000).slice(-8)) },
      { ...axis, size: 54, grid: { stroke: style("--line"), width: 1 }, values: (_, ticks) => ticks.map(spell) },
    ],
    series: [
      { label: "", value: (_, seconds) => (seconds == null ? "" : time(seconds * 1000)) },
      {
        label: "",
        value: (_, value) => (value == null ? "" : spell(value)),
        stroke: style(colour),
        fill: () => `${style(colour)()}22`,
        width: 2,
        points: { show: false },
      },
    ],
  }, [[], []], element);
  new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: HEIGHT })).observe(element);
  return (millis, values) => chart.setData([millis.map((each) => each / 1000), values]);
}
