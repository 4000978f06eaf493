import type { PointerEvent } from "react";
import { bytes, number } from "../format";

export interface Savings {
  minimumVersion: number;
  bytes: number[];
  objects: number[];
  heldVersions: number[];
  dependedOnVersions: number[];
}

interface Props {
  savings: Savings;
  version: number;
  /** The highest minimum that nothing blocks. */
  limit: number;
  onPick: (version: number) => void;
}

// Beyond this, neighbouring versions share a bar. Savings never fall, so a bar's last version stands for all of it.
const maxBars = 100;
const maxLabels = 12;
// The bars stand between these two lines, in pixels from the top.
const top = 24;
const bottom = 204;

/** For the pointer. The field under it picks a version by keyboard, and says in words what the chart shows. */
export function SavingsChart({ savings, version, limit, onPick }: Props) {
  const first = savings.minimumVersion;
  const versions = savings.bytes.length;
  const most = savings.bytes.at(-1) ?? 0;
  const barCount = Math.min(versions, maxBars);
  const labelEvery = barCount <= maxLabels ? 1 : Math.ceil(barCount / 5);
  const x = (bar: number) => `${(100 * bar) / barCount}%`;
  const barOf = (of: number) => Math.ceil(((of - first + 1) * barCount) / versions) - 1;
  const barsOf = (some: number[]) => [...new Set(some.map(barOf))];
  const lastVersionOf = (bar: number) => first + Math.floor(((bar + 1) * versions) / barCount) - 1;

  const pick = (event: PointerEvent<SVGSVGElement>) => {
    if (event.buttons !== 1) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const bar = Math.floor(((event.clientX - left) / width) * barCount);
    onPick(lastVersionOf(Math.max(0, Math.min(bar, barCount - 1))));
  };

  return (
    <figure className="chart">
      <svg
        height={bottom + 44}
        role="img"
        aria-label={`Data freed by each minimum version, up to ${bytes(most)}`}
        onPointerDown={pick}
        onPointerMove={pick}
      >
        <rect className="cursor" x={x(barOf(version))} width={x(1)} y={0} height={bottom} />
        {[0, 0.5, 1].map((share) => (
          <line key={share} x2="100%" y1={bottom - share * (bottom - top)} y2={bottom - share * (bottom - top)} />
        ))}
        {Array.from({ length: barCount }, (_, bar) => {
          const last = lastVersionOf(bar);
          const freed = savings.bytes[last - first] ?? 0;
          const height = Math.max(2, ((bottom - top) * freed) / (most || 1));
          const look = last > limit ? "blocked" : bar <= barOf(version) ? "picked" : "open";
          return (
            <g key={bar}>
              <rect className={look} x={x(bar + 0.12)} width={x(0.76)} y={bottom - height} height={height}>
                <title>{`Version ${number(last)}: ${bytes(freed)}`}</title>
              </rect>
              {bar % labelEvery === 0 && (
                <text x={x(bar + 0.5)} y={bottom + 40} textAnchor="middle">
                  {number(last)}
                </text>
              )}
            </g>
          );
        })}
        {most > 0 &&
          [0.5, 1].map((share) => (
            <text key={share} x={4} y={bottom - share * (bottom - top) - 6}>
              {bytes(Math.round(most * share))}
            </text>
          ))}
        {barsOf(savings.heldVersions).map((bar) => (
          <text key={bar} className="held" x={x(bar + 0.5)} y={bottom + 13} textAnchor="middle">
            ■
          </text>
        ))}
        {barsOf(savings.dependedOnVersions).map((bar) => (
          <text key={bar} className="needed" x={x(bar + 0.5)} y={bottom + 25} textAnchor="middle">
            ▲
          </text>
        ))}
      </svg>
      <figcaption>
        <span>
          <i className="held">■</i> Held
        </span>
        <span>
          <i className="needed">▲</i> Another catalog depends on it
        </span>
        <span>
          <i className="blocked">▮</i> Out of reach until those end
        </span>
      </figcaption>
    </figure>
  );
}
