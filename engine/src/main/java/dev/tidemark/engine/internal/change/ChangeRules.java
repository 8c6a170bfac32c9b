package dev.tidemark.engine.internal.change;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.ScriptNotes;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.job.internal.setting.Setting;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Which settings may change under saved state. A key that is not named here may not, so a new
 * setting is refused until someone has thought about it.
 */
final class ChangeRules {
  /** These follow from the stages around, and are judged by their effects. */
  static final Set<String> DERIVED_KEYS =
      Set.of("from", "computed-before", "stored-columns", "feeds-stages");

  private ChangeRules() {}

  /** Refuses a change of the whole job, of its inputs, or of the way they are read. */
  static void checkInputs(JobDescription saved, JobDescription now) {
    refuseOthers(saved, now, Subject.JOB, Set.of("order"));
    Set<Subject> inputs = new LinkedHashSet<>(saved.subjects(Subject.Role.INPUT));
    inputs.addAll(now.subjects(Subject.Role.INPUT));
    Set<String> free = JobDescription.CHANGEABLE_INPUT_KEYS;
    for (Subject input : inputs) {
      refuseOthers(saved, now, input, saved.has(input) && now.has(input) ? free : Set.of());
      if (!saved.get(input, "watermark").equals(now.get(input, "watermark"))) {
        checkStrategy(input, saved.get(input, "watermark").get(0));
      }
    }
  }

  private static void checkStrategy(Subject input, String savedStrategy) {
    try {
      WatermarkStrategy unused = WatermarkStrategy.parse(savedStrategy);
    } catch (IllegalArgumentException custom) {
      throw new Refusal(
          "%s had the strategy %s, whose state only that strategy can read"
              .formatted(input, savedStrategy),
          "");
    }
  }

  private static void refuseOthers(
      JobDescription saved, JobDescription now, Subject subject, Set<String> free) {
    Set<String> keys = saved.keysThatDiffer(subject, now, subject);
    keys.removeAll(free);
    if (!keys.isEmpty()) {
      throw new Refusal(saved.difference(subject, now, subject, keys), "");
    }
  }

  /** The settings that keep one stage from taking over the state of another, as a clause. */
  static Optional<String> conflict(DescribedStage saved, DescribedStage now) {
    Set<String> keys = saved.job().keysThatDiffer(saved.subject(), now.job(), now.subject());
    keys.removeIf(key -> mayChange(key, saved, now));
    if (!keys.isEmpty()) {
      return Optional.of(saved.job().difference(saved.subject(), now.job(), now.subject(), keys));
    }
    if (saved.isStateless()) {
      return Optional.empty();
    }
    return conflictIn(ScriptNotes.KEY, saved, now)
        .or(() -> strandedEarlyRows(saved, now))
        .or(
            () ->
                saved.isWindow()
                    ? Optional.empty()
                    : conflictIn(ScriptNotes.AGGREGATES, saved, now));
  }

  /** A retraction must pass the same filters as the early row that it takes back. */
  private static Optional<String> strandedEarlyRows(DescribedStage saved, DescribedStage now) {
    String note = ScriptNotes.EARLY_RETRACTIONS;
    return saved.get("early").isEmpty() || saved.note(note).equals(now.note(note))
        ? Optional.empty()
        : Optional.of(
            "%s has given early rows that this job could not retract, since %s is off or a filter of its results has changed"
                .formatted(saved, Setting.EARLY));
  }

  private static Optional<String> conflictIn(
      String note, DescribedStage saved, DescribedStage now) {
    return saved.note(note).equals(now.note(note))
        ? Optional.empty()
        : Optional.of(
            "for %s it had %s %s, and this job has %s"
                .formatted(
                    saved,
                    note,
                    String.join(", ", saved.note(note)),
                    String.join(", ", now.note(note))));
  }

  private static boolean mayChange(String key, DescribedStage saved, DescribedStage now) {
    return switch (key) {
      case "filter", "computed" -> true;
      case "agg" -> saved.isWindow();
      // A script's keys are compared by their values, whatever they are called.
      case "key", "right-key" -> !saved.note(ScriptNotes.KEY).isEmpty();
      // Lateness holds back a window that feeds stages, so one that has fired would fire again.
      case "feeds-stages" -> Durations.parse(saved.get("lateness").get(0)).isZero();
      // Without it, a window that has fired ahead of the stream's watermark would fire again.
      case "per-key" -> !now.get(key).isEmpty();
      // The early rows of a session that has grown since would never be retracted.
      case "early" -> !saved.isSession() || !now.get(key).isEmpty();
      default -> DERIVED_KEYS.contains(key);
    };
  }
}
