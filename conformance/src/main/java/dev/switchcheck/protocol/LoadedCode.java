package dev.switchcheck.protocol;

/** Code that is loaded in the agent; the program itself has an empty path. */
record LoadedCode(String path, long bias, long start, long end) {
  boolean holds(long address) {
    return start <= address && address < end;
  }
}
