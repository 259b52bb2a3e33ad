package dev.switchcheck.switching.schedule;

/**
 * One move by whoever is running.
 *
 * @param frame the size in bytes of each frame under a switch
 * @param depth the number of those frames
 * @param fp which floating-point control bits differ from the standard ones during the step
 */
public record Step(Operation operation, int target, int frame, int depth, int fp, Site site) {
  public static final int SMALLEST_FRAME = 8;

  /** The most that the agent adds to each frame. */
  public static final int FRAME_OVERHEAD = 128;

  public static Step of(Operation operation, int target) {
    return new Step(operation, target, SMALLEST_FRAME, 1, 0, Site.PLAIN);
  }

  public static Step of(Operation operation) {
    return of(operation, Actors.NONE);
  }

  public Step withFrames(int newFrame, int newDepth) {
    return new Step(operation, target, newFrame, newDepth, fp, site);
  }

  public Step withFp(int newFp) {
    return new Step(operation, target, frame, depth, newFp, site);
  }

  public Step withSite(Site newSite) {
    return new Step(operation, target, frame, depth, fp, newSite);
  }

  public Step with(Operation newOperation, int newTarget) {
    return new Step(newOperation, newTarget, frame, depth, fp, site);
  }

  public long stackBytes() {
    return (long) depth * (frame + (long) FRAME_OVERHEAD);
  }
}
