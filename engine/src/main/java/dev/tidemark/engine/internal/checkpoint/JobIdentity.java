package dev.tidemark.engine.internal.checkpoint;

import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The settings that a checkpoint's state depends on, each by a name that a message can use. State
 * from a job with other settings would give results that belong to neither job.
 */
public record JobIdentity(Map<String, List<String>> settings) {
  public JobIdentity {
    settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
  }

  public JobIdentity and(Map<String, List<String>> more) {
    Map<String, List<String>> all = new LinkedHashMap<>(settings);
    all.putAll(more);
    return new JobIdentity(all);
  }

  /** Empty if the job has no such setting. */
  public List<String> get(String name) {
    return settings.getOrDefault(name, List.of());
  }

  /** Whether this job has all of the other's settings. */
  public boolean includes(JobIdentity other) {
    return settings.entrySet().containsAll(other.settings.entrySet());
  }

  /** The first way in which the job that runs now differs from this one, as a clause. */
  Optional<String> difference(JobIdentity now) {
    Set<String> names = new LinkedHashSet<>(settings.keySet());
    names.addAll(now.settings.keySet());
    for (String name : names) {
      if (!get(name).equals(now.get(name))) {
        return Optional.of(
            "for "
                + name
                + " it had "
                + spelled(get(name))
                + ", and this job has "
                + spelled(now.get(name)));
      }
    }
    return Optional.empty();
  }

  private static String spelled(List<String> values) {
    return values.isEmpty() ? "nothing" : "'" + String.join(", ", values) + "'";
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(settings.size());
    for (Map.Entry<String, List<String>> setting : settings.entrySet()) {
      Stored.writeText(setting.getKey(), out);
      Stored.writeTexts(setting.getValue(), out);
    }
  }

  static JobIdentity read(DataInput in) throws IOException {
    Map<String, List<String>> settings = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      settings.put(Stored.readText(in), Stored.readTexts(in));
    }
    return new JobIdentity(settings);
  }
}
