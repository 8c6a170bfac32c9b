package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.setting.Setting;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a job's saved state depends on, as data: for each input, stage and output, its settings
 * by key. For example, stage {@code hours} has {@code window = [tumbling:1h]} and {@code agg =
 * [count, sum:amount]}. State from a job with other settings would give results that belong to
 * neither job.
 *
 * <p>Checkpoints store the keys and the values, so neither may change between releases. A setting
 * that is off is left out, which lets a release add settings without refusing older checkpoints.
 * Immutable.
 */
public final class JobDescription {
  public static final JobDescription EMPTY = new JobDescription(Map.of());

  /** An input's settings that say how its watermark is made. */
  public static final Set<String> WATERMARK_KEYS =
      Set.of("watermark", "idle", "max-future", "advance-when-quiet", "sender");

  /** Those, and the settings that say only which of an input's columns the job reads. */
  public static final Set<String> CHANGEABLE_INPUT_KEYS =
      Stream.concat(
              WATERMARK_KEYS.stream(),
              Stream.of("stored-columns", "declared-columns", "declared-fields"))
          .collect(Collectors.toUnmodifiableSet());

  private static final String NOTE = "note:";

  /** These follow from other settings, and a change in those is the better one to report. */
  private static final Set<String> DERIVED_KEYS =
      Set.of("stored-columns", "feeds-stages", "index", "order");

  private final Map<Subject, SortedMap<String, List<String>>> settings;

  private JobDescription(Map<Subject, SortedMap<String, List<String>>> settings) {
    this.settings = settings;
  }

  /**
   * This description with more settings for that subject.
   *
   * @param more each value is a collection or a single object, and is kept as text. Null, false and
   *     an empty collection mean that the setting is off.
   */
  public JobDescription with(Subject subject, Map<String, ? extends @Nullable Object> more) {
    SortedMap<String, List<String>> own = new TreeMap<>(settingsOf(subject));
    more.forEach((key, value) -> own.put(key, textsOf(value)));
    own.values().removeIf(List::isEmpty);
    Map<Subject, SortedMap<String, List<String>>> all = new LinkedHashMap<>(settings);
    all.put(subject, own);
    return new JobDescription(all);
  }

  /** The same for notes, which help to accept a change, and are never a difference themselves. */
  public JobDescription withNotes(Subject subject, Map<String, ? extends @Nullable Object> notes) {
    Map<String, @Nullable Object> marked = new HashMap<>();
    notes.forEach((key, value) -> marked.put(NOTE + key, value));
    return with(subject, marked);
  }

  public List<String> note(Subject subject, String key) {
    return get(subject, NOTE + key);
  }

  public boolean has(Subject subject) {
    return !settingsOf(subject).isEmpty();
  }

  private static List<String> textsOf(@Nullable Object value) {
    if (value instanceof Collection<?> values) {
      return values.stream().map(String::valueOf).toList();
    }
    return value == null || value.equals(false) ? List.of() : List.of(value.toString());
  }

  /** In the order in which they were first described. */
  public List<Subject> subjects(Subject.Role role) {
    return settings.keySet().stream().filter(subject -> subject.role() == role).toList();
  }

  private SortedMap<String, List<String>> settingsOf(Subject subject) {
    return settings.getOrDefault(subject, Collections.emptySortedMap());
  }

  /** Empty if the setting is off. */
  public List<String> get(Subject subject, String key) {
    return settingsOf(subject).getOrDefault(key, List.of());
  }

  /** The keys of the settings in which a subject here differs from one in the job that runs now. */
  public Set<String> keysThatDiffer(Subject subject, JobDescription now, Subject subjectNow) {
    Set<String> keys = new TreeSet<>(settingsOf(subject).keySet());
    keys.addAll(now.settingsOf(subjectNow).keySet());
    keys.removeIf(
        key -> key.startsWith(NOTE) || get(subject, key).equals(now.get(subjectNow, key)));
    return keys;
  }

  /** How they differ in those keys, as a clause. */
  public String difference(
      Subject subject, JobDescription now, Subject subjectNow, Set<String> keys) {
    String clause =
        "for %s it had %s, and this job has %s"
            .formatted(subject, spell(subject, keys), now.spell(subjectNow, keys));
    boolean wasLive = get(subject, "clock").contains("wall");
    boolean isLive = now.get(subjectNow, "clock").contains("wall");
    return keys.contains("clock") && wasLive != isLive && has(subject) && now.has(subjectNow)
        ? clause + " (the clock is 'wall' for live input, as with " + Setting.FOLLOW + ")"
        : clause;
  }

  /** The first subject for which the job that runs now differs from this one, as a clause. */
  public Optional<String> difference(JobDescription now) {
    return difference(now, false).or(() -> difference(now, true));
  }

  private Optional<String> difference(JobDescription now, boolean inDerivedKeys) {
    Set<Subject> subjects = new LinkedHashSet<>(settings.keySet());
    subjects.addAll(now.settings.keySet());
    for (Subject subject : subjects) {
      Set<String> keys = keysThatDiffer(subject, now, subject);
      keys.removeIf(key -> DERIVED_KEYS.contains(key) != inDerivedKeys);

      if (!keys.isEmpty()) {
        return Optional.of(difference(subject, now, subject, keys));
      }
    }
    return Optional.empty();
  }

  private String spell(Subject subject, Set<String> keys) {
    if (settingsOf(subject).isEmpty() && !subject.equals(Subject.JOB)) {
      return "nothing";
    }
    List<String> phrases = new ArrayList<>();
    for (String key : keys) {
      List<String> values = get(subject, key);
      phrases.add(values.isEmpty() ? "no " + key : key + " '" + String.join(", ", values) + "'");
    }
    return String.join(" and ", phrases);
  }

  public void write(DataOutput out) throws IOException {
    out.writeInt(settings.size());
    for (Subject subject : settings.keySet()) {
      Stored.writeText(subject.role().name(), out);
      Stored.writeText(subject.id(), out);
      out.writeInt(settingsOf(subject).size());
      for (Map.Entry<String, List<String>> setting : settingsOf(subject).entrySet()) {
        Stored.writeText(setting.getKey(), out);
        Stored.writeTexts(setting.getValue(), out);
      }
    }
  }

  public static JobDescription read(DataInput in) throws IOException {
    Map<Subject, SortedMap<String, List<String>>> settings = new LinkedHashMap<>();
    for (int subjects = in.readInt(); subjects > 0; subjects--) {
      Subject subject = new Subject(Subject.Role.valueOf(Stored.readText(in)), Stored.readText(in));
      SortedMap<String, List<String>> own = new TreeMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        own.put(Stored.readText(in), Stored.readTexts(in));
      }
      settings.put(subject, own);
    }
    return new JobDescription(settings);
  }
}
