// The part of Chart.js that the console uses.

declare class Chart {
  static defaults: { color: string; borderColor: string; font: { family: string } };
  constructor(canvas: HTMLCanvasElement, configuration: object);
  destroy(): void;
}
