package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.job.internal.Texts;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The path to the arrays that hold a document's events, such as {@code pages[].hits}, for following
 * it a step at a time. A place in it is the offset of the next step, so a name that holds dots
 * takes several steps at once.
 */
final class RecordsPath {
  static final int START = 0;

  /** The place of a value that is off the path. */
  static final int NOWHERE = -1;

  private static final String EVERY_ITEM = "[]";

  private final String given;

  /** Up to the items themselves. */
  private final String steps;

  RecordsPath(String given) {
    this.given = given;
    this.steps = given.endsWith(EVERY_ITEM) ? given : given + EVERY_ITEM;
  }

  /** Whether the events are the items of the array at that path. */
  boolean leadsTo(String array) {
    return steps.equalsIgnoreCase(array + EVERY_ITEM);
  }

  boolean isEvent(int place) {
    return place == steps.length();
  }

  boolean takesEveryItem(int place) {
    return steps.startsWith(EVERY_ITEM, place);
  }

  /** The place of an item of the array at that place. */
  int afterItem(int place, long index) {
    if (place == NOWHERE) {
      return NOWHERE;
    }
    String step = takesEveryItem(place) ? EVERY_ITEM : "[" + index + "]";
    return steps.startsWith(step, place) ? afterDot(place + step.length()) : NOWHERE;
  }

  /** The place of a member of the object at that place. Names match in any case. */
  int afterMember(int place, String name) {
    int end = place + name.length();
    boolean isNext =
        !name.isEmpty()
            && steps.regionMatches(true, place, name, 0, name.length())
            && (steps.startsWith(".", end) || steps.startsWith("[", end));
    return isNext ? afterDot(end) : NOWHERE;
  }

  private int afterDot(int place) {
    return steps.startsWith(".", place) ? place + 1 : place;
  }

  /** Whether those bytes are no JSON, or a document with neither an event nor an empty array. */
  boolean leadsNowhereIn(byte[] bytes, int from, int to) {
    JsonValue document = JsonValue.parse(bytes, from, to);
    AtomicBoolean hasEvent = new AtomicBoolean();
    return document == null
        || !(document.find(steps, item -> hasEvent.set(true)) || hasEvent.get());
  }

  /** Whether most of an input's first lines are whole documents with such arrays. */
  boolean isInMostOf(List<String> lines) {
    long documents =
        lines.stream()
            .map(line -> line.getBytes(UTF_8))
            .filter(line -> !leadsNowhereIn(line, 0, line.length))
            .count();
    return documents > 0 && 2 * documents >= lines.size();
  }

  /** Why a document, or a part of one on the way, gives no events. */
  String problem() {
    return "it has no array at " + Texts.quote(given);
  }
}
