/** The hash of the sources that this app was built from. */
declare const __BUILD_ID__: string;

/** The build compiles WebAssembly text to its binary form. */
declare module '*.wat' {
  const binary: Uint8Array<ArrayBuffer>;
  export default binary;
}
