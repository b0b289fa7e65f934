// What worker.js finds in its scope.

/** The site's address, which the page's loader sets. */
declare const folder: string;

declare function importScripts(url: string): void;

/** Generated from web/worker. */
declare const wasm_bindgen: {
  (options: { module_or_path: string }): Promise<unknown>;
  Job: new () => {
    start_file(size: number): number;
    append(chunk: Uint8Array): void;
    end_file(name: string | undefined): void;
    state_no_edit(): void;
    state_version(provider: string, version: string): void;
    run(leavesOutValues: boolean): void;
  };
};
