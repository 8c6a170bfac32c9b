package dev.tidemark.job.internal.plan;

/** A job that cannot be run, with the place to change, so that a job file can point at its line. */
public final class JobMistake extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final String stream;
  private final String setting;

  JobMistake(Use place, String message) {
    super(message);
    stream = place.stream();
    setting = place.setting();
  }

  public Use place() {
    return new Use(stream, setting);
  }
}
