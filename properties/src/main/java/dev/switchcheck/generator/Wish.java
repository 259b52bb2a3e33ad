package dev.switchcheck.generator;

/**
 * Three numbers that become a step once it is known who runs and who is free. Any numbers will do,
 * so jqwik can drop or shrink wishes at will; zeros give the plainest step.
 *
 * @param kind which sort of step
 * @param pick which coroutine or thread
 * @param shape the sizes of frames and stacks, and the like
 */
record Wish(int kind, int pick, int shape) {
  static final int KINDS = 1000;
  static final int PICKS = 64;
  static final int SHAPES = 1 << 20;
}
