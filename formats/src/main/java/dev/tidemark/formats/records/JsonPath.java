package dev.tidemark.formats.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Nearest;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node in the tree of paths seen in JSON records, with the wanted fields at or below that path.
 * Each node remembers which member came after it in the last record, so in records of the same
 * shape, matching a member's name costs one comparison.
 */
final class JsonPath {
  private static final int MOST_MEMBERS_KEPT = 1000;
  private static final int LONGEST_NAME_KEPT = 200;

  /** For a parser that only checks values. It is never asked for a child, so threads share it. */
  static final JsonPath NO_FIELDS = root(List.of());

  private final List<WantedField> wanted;
  private final boolean[] seen;
  private final String text;

  /** The names that lead here, exactly as they are. */
  private final List<String> steps;

  private final Map<String, JsonPath> children = new LinkedHashMap<>();

  /** The member's name as the input spells it, with its quotes. */
  final byte[] quotedName;

  /** The wanted fields that this place matches. */
  final int[] fields;

  /** For each of those, how well: a literal dotted name beats nesting, then exact case wins. */
  final int[] ranks;

  final boolean hasWantedMembers;

  /** For the root: whether a record may be an array, whose items are columns by position. */
  final boolean hasWantedElements;

  /** Whether a wanted path goes on into a string here. Declared types say that it does not. */
  final boolean entersStrings;

  /** The declared fields below this place, which therefore holds an object or null. */
  final int[] declaredBelow;

  @Nullable JsonPath likelyFirstMember;
  @Nullable JsonPath likelyNextMember;

  private JsonPath(
      List<WantedField> wanted,
      boolean[] seen,
      String text,
      List<String> steps,
      byte[] quotedName) {
    int depth = steps.size();
    this.wanted = wanted;
    this.seen = seen;
    this.text = text;
    this.steps = steps;
    this.quotedName = quotedName;
    int[] matched = new int[wanted.size()];
    int[] matchRanks = new int[wanted.size()];
    int count = 0;
    boolean members = depth == 0;
    boolean elements = depth == 0 && wanted.stream().anyMatch(JsonPath::startsAtPosition);
    int[] below = new int[wanted.size()];
    int belowCount = 0;
    for (int field = 0; field < wanted.size() && depth > 0; field++) {
      WantedField asked = wanted.get(field);
      boolean isUnnamedItem = quotedName.length == 0 && depth == 1 && asked.unnamedAt() >= 0;
      String path = isUnnamedItem ? String.valueOf(asked.unnamedAt() + 1) : asked.reference();
      List<String> declared = asked.path();
      if (!declared.isEmpty()) {
        if (declared.equals(steps)) {
          seen[field] = true;
          matched[count] = field;
          matchRanks[count++] = 1;
        } else if (declared.size() > depth && declared.subList(0, depth).equals(steps)) {
          below[belowCount++] = field;
        }
      } else if (path.equalsIgnoreCase(text)) {
        seen[field] = true;
        matched[count] = field;
        matchRanks[count++] = 2 * (JsonParser.MAX_DEPTH + 1 - depth) + (path.equals(text) ? 1 : 0);
      } else if (path.regionMatches(true, 0, text, 0, text.length())) {
        members |= path.startsWith(".", text.length());
        elements |= path.startsWith("[", text.length());
      }
    }
    fields = Arrays.copyOf(matched, count);
    ranks = Arrays.copyOf(matchRanks, count);
    declaredBelow = Arrays.copyOf(below, belowCount);
    hasWantedMembers = members || belowCount > 0;
    hasWantedElements = elements;
    entersStrings = depth > 0 && belowCount == 0 && (members || elements);
  }

  private static boolean startsAtPosition(WantedField field) {
    return field.unnamedAt() >= 0 || field.reference().matches("[1-9]\\d*([.\\[].*)?");
  }

  static JsonPath root(List<WantedField> wanted) {
    return new JsonPath(wanted, new boolean[wanted.size()], "", List.of(), new byte[0]);
  }

  private JsonPath child(String childText, String step, byte[] quoted) {
    List<String> childSteps = new ArrayList<>(steps);
    childSteps.add(step);
    return new JsonPath(wanted, seen, childText, childSteps, quoted);
  }

  /** Such as {@code a.b[0]}. */
  String text() {
    return text;
  }

  /**
   * The member whose quoted name is at those bounds.
   *
   * @param previous the member before it in its object, if any
   */
  JsonPath member(byte[] buffer, int start, int end, @Nullable JsonPath previous) {
    String spelling = new String(buffer, start, end - start, ISO_8859_1);
    JsonPath member = children.get(spelling);
    if (member == null) {
      Bytes name = new Bytes();
      JsonEscapes.unescape(buffer, start + 1, end - 1, name);
      String exact = Texts.decode(name.array(), 0, name.length());
      String own = Texts.composed(exact.strip());
      byte[] quoted = Arrays.copyOfRange(buffer, start, end);
      member = child(steps.isEmpty() ? own : text + "." + own, exact, quoted);
      if (!keep(spelling, member)) {
        return member;
      }
    }
    if (previous == null) {
      likelyFirstMember = member;
    } else {
      previous.likelyNextMember = member;
    }
    return member;
  }

  JsonPath element(int index) {
    String suffix = "[" + index + "]";
    JsonPath element = children.get(suffix);
    if (element == null) {
      element =
          steps.isEmpty()
              ? child(String.valueOf(index + 1), WantedField.nameAt(index), new byte[0])
              : child(text + suffix, suffix, new byte[0]);
      keep(suffix, element);
    }
    return element;
  }

  /** Objects that use ids as names would otherwise grow the tree without bound. */
  private boolean keep(String spelling, JsonPath child) {
    boolean keep = children.size() < MOST_MEMBERS_KEPT && spelling.length() <= LONGEST_NAME_KEPT;
    if (keep) {
      children.put(spelling, child);
    }
    return keep;
  }

  boolean hasSeen(int field) {
    return seen[field];
  }

  /** The first wanted field that no record has had so far, or -1. */
  int firstUnseen() {
    for (int field = 0; field < seen.length; field++) {
      if (!seen[field]) {
        return field;
      }
    }
    return -1;
  }

  /** The paths seen directly below this one, and below those that a wanted path goes through. */
  List<String> memberNames() {
    List<String> names = new ArrayList<>();
    for (JsonPath child : children.values()) {
      names.addAll(child.children.isEmpty() ? List.of(child.text) : child.memberNames());
    }
    return names;
  }

  /**
   * The first step of a declared path that no object has had, with the nearest name that one has.
   * Empty if there is none, or if no object has been seen there.
   */
  Optional<Miss> firstMiss(List<String> path) {
    Map<String, JsonPath> byName = new LinkedHashMap<>();
    children.values().forEach(child -> byName.put(child.steps.get(steps.size()), child));
    if (steps.size() == path.size() || byName.isEmpty()) {
      return Optional.empty();
    }
    String name = path.get(steps.size());
    JsonPath next = byName.get(name);
    String prefix = steps.isEmpty() ? "" : text + ".";
    return next != null
        ? next.firstMiss(path)
        : Optional.of(new Miss(prefix + name, prefix + Nearest.of(name, byName.keySet())));
  }

  record Miss(String name, String nearest) {}
}
