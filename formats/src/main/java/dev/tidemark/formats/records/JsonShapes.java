package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Words;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The text that has stood between the values of well-formed JSON lines, such as a comma, a name and
 * a colon. A line that is made of such text and of well-formed values is well-formed too, and
 * checking that takes a comparison or two for each value.
 *
 * <p>The shapes form a graph. A {@link Member} is reached by its path, which also says which
 * objects are open there, and a {@link Step} leads from one member's value to the next.
 */
final class JsonShapes {
  private static final int MOST_LINES_LEARNED = 1000;
  private static final int MOST_STEPS = 2000;
  private static final int MOST_STEPS_FROM_A_MEMBER = 16;
  private static final int LONGEST_STEP = 256;

  /** Deeper objects count as values. */
  private static final int MOST_DEPTH = 8;

  /** A place in a line, just after a value. */
  static final class Member {
    /** The wanted fields that its value is. */
    final int[] fields;

    /**
     * Whether an object, array or string here could hold a wanted field, and so is no mere value.
     */
    final boolean hasWantedParts;

    /** See {@link JsonPath#declaredBelow}. */
    final int[] declaredBelow;

    /** How many objects are open around it. */
    final int depth;

    /** Longer steps come first, since a shorter one may be the start of a longer. */
    @Nullable Step firstStep;

    private Member(JsonPath path, int depth) {
      this.fields = path.fields;
      this.declaredBelow = path.declaredBelow;
      this.hasWantedParts = path.hasWantedMembers || path.hasWantedElements;
      this.depth = depth;
    }
  }

  /** The text up to the next value, or to the end of the line's object. */
  static final class Step {
    final int length;

    /** Null at the end of the line's object. */
    final @Nullable Member target;

    @Nullable Step alternative;
    private final byte[] text;
    private final long head;
    private final long tail;
    private final int tailAt;
    private final long mask;

    private Step(byte[] text, @Nullable Member target) {
      this.text = text;
      this.target = target;
      length = text.length;
      tailAt = Math.max(0, length - Long.BYTES);
      head = Words.head(text, 0, length);
      tail = Words.head(text, tailAt, length);
      mask = -1L >>> (8 * Math.max(0, Long.BYTES - length));
    }

    /** For a position in a block, after which the array has two words to spare. */
    boolean isAt(byte[] bytes, int at) {
      if (length > 2 * Long.BYTES) {
        return isLongTextAt(bytes, at);
      }
      return (((Words.get(bytes, at) ^ head) | (Words.get(bytes, at + tailAt) ^ tail)) & mask) == 0;
    }

    /** The text has no line break, so this stops at the latest in the word that holds one. */
    private boolean isLongTextAt(byte[] bytes, int at) {
      for (int done = 0; done < tailAt; done += Long.BYTES) {
        if (Words.get(bytes, at + done) != Words.get(text, done)) {
          return false;
        }
      }
      return Words.get(bytes, at + tailAt) == tail;
    }
  }

  /** Where every line starts. */
  final Member start;

  private final JsonPath root;
  private final JsonParser parser;
  private final IdentityHashMap<JsonPath, Member> members = new IdentityHashMap<>();

  /** For each wanted field, the one rank of the members that give it; 0 until there is one. */
  private final int[] ranks;

  private int linesLearned;
  private int steps;

  JsonShapes(JsonPath root, JsonParser parser, int fields) {
    this.root = root;
    this.parser = parser;
    this.start = new Member(root, 0);
    this.ranks = new int[fields];
  }

  /** Adds the steps of the object that the parser has just accepted, as far as the limits allow. */
  void learn(byte[] text, int objectStart) {
    if (linesLearned == MOST_LINES_LEARNED || !opensObjectWithMembers(text, objectStart)) {
      return;
    }
    linesLearned++;
    Deque<JsonPath> open = new ArrayDeque<>();
    open.push(root);
    Member from = start;
    int stepStart = objectStart;
    // At the brace or comma before a member.
    int at = objectStart;
    while (true) {
      int name = parser.skipSpace(at + 1);
      int nameEnd = parser.skipValue(name, 0);
      JsonPath path = open.element().member(text, name, nameEnd, null);
      at = parser.skipSpace(parser.skipSpace(nameEnd) + 1);
      if (path.fields.length == 0 && open.size() < MOST_DEPTH && opensObjectWithMembers(text, at)) {
        open.push(path);
        continue;
      }
      Member member = memberAt(path, open.size());
      if (member == null || !addStep(from, text, stepStart, at, member)) {
        return;
      }
      from = member;
      stepStart = parser.skipValue(at, 0);
      for (at = parser.skipSpace(stepStart); text[at] == '}'; at = parser.skipSpace(at + 1)) {
        open.pop();
        if (open.isEmpty()) {
          addStep(from, text, stepStart, at + 1, null);
          return;
        }
      }
    }
  }

  private boolean opensObjectWithMembers(byte[] text, int at) {
    return text[at] == '{' && text[parser.skipSpace(at + 1)] == '"';
  }

  /** Null if another member gives one of its fields with another rank, which the parser weighs. */
  private @Nullable Member memberAt(JsonPath path, int depth) {
    for (int i = 0; i < path.fields.length; i++) {
      if (ranks[path.fields[i]] != 0 && ranks[path.fields[i]] != path.ranks[i]) {
        return null;
      }
      ranks[path.fields[i]] = path.ranks[i];
    }
    Member member = members.get(path);
    if (member == null && members.size() < MOST_STEPS) {
      member = new Member(path, depth);
      members.put(path, member);
    }
    return member;
  }

  /** Returns whether the member has that step now. */
  private boolean addStep(Member from, byte[] text, int at, int end, @Nullable Member target) {
    Step longer = null;
    int count = 0;
    for (Step step = from.firstStep; step != null; step = step.alternative, count++) {
      if (step.length == end - at && step.isAt(text, at)) {
        return step.target == target;
      }
      longer = step.length >= end - at ? step : longer;
    }
    if (count == MOST_STEPS_FROM_A_MEMBER || steps == MOST_STEPS || end - at > LONGEST_STEP) {
      return false;
    }
    steps++;
    Step added = new Step(Arrays.copyOfRange(text, at, end), target);
    if (longer == null) {
      added.alternative = from.firstStep;
      from.firstStep = added;
    } else {
      added.alternative = longer.alternative;
      longer.alternative = added;
    }
    return true;
  }
}
