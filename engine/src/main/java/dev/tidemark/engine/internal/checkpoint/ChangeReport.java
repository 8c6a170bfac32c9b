package dev.tidemark.engine.internal.checkpoint;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What became of a checkpoint's parts when a changed job resumed from it, as phrases for users. */
public record ChangeReport(List<String> kept, List<String> added, List<String> dropped)
    implements Serializable {
  /** A report to which phrases can be added. */
  public static ChangeReport empty() {
    return new ChangeReport(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  public boolean isAllKept() {
    return added.isEmpty() && dropped.isEmpty();
  }

  /** By the words that outputs use. */
  public Map<String, List<String>> byOutcome() {
    Map<String, List<String>> phrases = new LinkedHashMap<>();
    phrases.put("kept", kept);
    phrases.put("new", added);
    phrases.put("dropped", dropped);
    return phrases;
  }

  /** Such as {@code dropped: stage 'paid'}. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    byOutcome().forEach((word, phrases) -> phrases.forEach(each -> lines.add(word + ": " + each)));
    return lines;
  }
}
