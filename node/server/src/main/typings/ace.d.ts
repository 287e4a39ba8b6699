// The part of Ace that the console uses.

declare namespace ace {
  interface Point {
    row: number;
    column: number;
  }

  class Range {
    static fromPoints(start: Point, end: Point): Range;
    start: Point;
    end: Point;
  }

  interface Session {
    doc: {
      indexToPosition(index: number): Point;
      positionToIndex(point: Point): number;
    };
    insert(at: Point, text: string): Point;
    setValue(text: string): void;
    addMarker(range: Range, className: string, type: "text"): number;
    removeMarker(id: number): void;
    setAnnotations(annotations: { row: number; text: string; type: "error" }[]): void;
  }

  interface Completion {
    caption: string;
    value: string;
    meta: string;
    score: number;
  }

  interface Completer {
    identifierRegexps: RegExp[];
    triggerCharacters: string[];
    getCompletions(
      editor: Editor,
      session: Session,
      at: Point,
      prefix: string,
      answer: (error: null, completions: Completion[]) => void,
    ): void;
  }

  interface Autocomplete {
    autoSelect: boolean;
    popup: { getRow(): number };
    keyboardHandler: { bindKey(key: string, handle: () => unknown): void };
    goTo(where: "down"): void;
    insertMatch(): unknown;
    detach(): void;
  }

  interface Editor {
    session: Session;
    completers: Completer[];
    selection: { getRange(): Range; setRange(range: Range): void };
    renderer: {
      setScrollMargin(top: number, bottom: number): void;
      scrollCursorIntoView(at: Point): void;
    };
    commands: {
      addCommand(command: {
        name: string;
        bindKey: { win: string; mac: string };
        exec(): void;
      }): void;
      removeCommands(names: string[]): void;
    };
    getValue(): string;
    insert(text: string): void;
    on(event: "change", listener: () => void): void;
    focus(): void;
    resize(force: boolean): void;
    destroy(): void;
  }

  const config: { set(name: string, value: unknown): void };
  function edit(element: Element, options: object): Editor;
  function require(module: "ace/autocomplete"): {
    Autocomplete: {
      for(editor: Editor): Autocomplete;
    };
  };
}
