package dev.tidemark.job.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.internal.FieldSelector;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job that has been checked, with the columns of each stream worked out. Inputs deliver only the
 * columns that something further down asks for, so a wide row costs no more than a narrow one.
 */
public final class Plan {
  /** The columns asked of an input or a union, each with the first setting that asked. */
  private record Demand(Map<String, Use> texts, Map<String, Use> values) {}

  /** A column of a join, as its side knows it. */
  private record SideColumn(String side, String column) {}

  private final Job job;
  private final Map<String, Demand> demands = new HashMap<>();

  /**
   * @throws JobMistake if a stream or a column is not there, or a stream leads nowhere
   */
  public Plan(Job job) {
    this.job = job;
    JobCheck.checkStreams(job);
    for (StageSpec stage : job.stages()) {
      askFor(stage);
    }
    for (OutputSpec output : job.outputs()) {
      for (String column : output.columns()) {
        Use use = new Use(output.stream(), "columns");
        ask(output.stream(), column, isNumber(output.stream(), column, use), use);
      }
    }
  }

  public Job job() {
    return job;
  }

  private void askFor(StageSpec stage) {
    if (stage instanceof StageSpec.Filter filter) {
      for (Condition condition : filter.conditions()) {
        askFor(filter, condition);
      }
    } else if (stage instanceof StageSpec.Dedup dedup) {
      askTexts(dedup.input(), dedup.key(), new Use(stage.name(), "dedup"));
    } else if (stage instanceof StageSpec.Join join) {
      askTexts(join.left(), join.leftKey(), new Use(stage.name(), "key"));
      askTexts(join.right(), join.rightKey(), new Use(stage.name(), "right-key"));
    } else if (stage instanceof StageSpec.Window window) {
      askTexts(window.input(), window.key(), new Use(stage.name(), "key"));
      for (AggregateSpec aggregate : window.aggregates()) {
        if (aggregate instanceof AggregateSpec.OverColumn over) {
          ask(window.input(), over.column(), over.readsNumbers(), new Use(stage.name(), "agg"));
        }
      }
    }
  }

  private void askFor(StageSpec.Filter filter, Condition condition) {
    Use use = new Use(filter.name(), "filter");
    boolean asNumber = comparesNumbers(filter, condition);
    ask(filter.input(), condition.column(), asNumber, use);
    if (asNumber) {
      try {
        condition.numbers();
      } catch (IllegalArgumentException e) {
        throw new JobMistake(use, String.valueOf(e.getMessage()));
      }
    }
  }

  /** Equality is of text, unless the column is an aggregate. */
  public boolean comparesNumbers(StageSpec.Filter filter, Condition condition) {
    return condition.operator().orders()
        || isNumber(filter.input(), condition.column(), new Use(filter.name(), "filter"));
  }

  private void askTexts(String stream, List<String> columns, Use use) {
    for (String column : columns) {
      ask(stream, column, false, use);
    }
  }

  private void ask(String stream, String column, boolean asNumber, Use use) {
    StageSpec origin = origin(stream);
    if (origin instanceof StageSpec.Join join) {
      SideColumn inSide = sideOf(join, column, use);
      ask(inSide.side(), inSide.column(), asNumber, use);
    } else if (origin instanceof StageSpec.Window window) {
      JobCheck.checkColumn(window, shapeOf(window.name()), column, asNumber, use);
    } else {
      Demand demand = demandOn(originName(stream));
      (asNumber ? demand.values() : demand.texts()).putIfAbsent(column, use);
      for (String part : origin == null ? List.<String>of() : origin.from()) {
        ask(part, column, asNumber, use);
      }
    }
  }

  /** Whether the column is an aggregate. All other columns are text, which may spell a number. */
  public boolean isNumber(String stream, String column) {
    return isNumber(stream, column, new Use(stream, "columns"));
  }

  private boolean isNumber(String stream, String column, Use use) {
    StageSpec origin = origin(stream);
    if (origin instanceof StageSpec.Join join) {
      SideColumn inSide = sideOf(join, column, use);
      return isNumber(inSide.side(), inSide.column(), use);
    }
    if (origin instanceof StageSpec.Union union) {
      return union.from().stream().anyMatch(part -> isNumber(part, column, use));
    }
    return origin != null && shapeOf(origin.name()).values().contains(column);
  }

  /** The key's columns are the same on both sides, so they need no prefix. */
  private static SideColumn sideOf(StageSpec.Join join, String column, Use use) {
    for (String side : join.from()) {
      if (column.startsWith(side + ".")) {
        return new SideColumn(side, column.substring(side.length() + 1));
      }
    }
    if (join.leftKey().contains(column)) {
      return new SideColumn(join.left(), column);
    }
    throw new JobMistake(
        use,
        "say which side of the join "
            + Texts.quote(join.name())
            + " has "
            + Texts.quote(column)
            + ": write "
            + join.left()
            + ".COLUMN or "
            + join.right()
            + ".COLUMN");
  }

  /**
   * The stream whose rows these are: filtering, de-duplication and re-ordering leave them whole.
   */
  private String originName(String stream) {
    StageSpec stage = job.stage(stream).orElse(null);
    boolean leavesRowsWhole =
        stage instanceof StageSpec.Filter
            || stage instanceof StageSpec.Dedup
            || stage instanceof StageSpec.Reorder;
    return stage != null && leavesRowsWhole ? originName(stage.from().get(0)) : stream;
  }

  /** Null for an input. */
  private @Nullable StageSpec origin(String stream) {
    return job.stage(originName(stream)).orElse(null);
  }

  private Demand demandOn(String stream) {
    demands.putIfAbsent(stream, new Demand(new LinkedHashMap<>(), new LinkedHashMap<>()));
    return requireNonNull(demands.get(stream));
  }

  public Shape shapeOf(String stream) {
    StageSpec origin = origin(stream);
    List<String> texts = new ArrayList<>();
    List<String> values = new ArrayList<>();
    if (origin instanceof StageSpec.Join join) {
      for (String side : join.from()) {
        shapeOf(side).texts().forEach(column -> texts.add(side + "." + column));
        shapeOf(side).values().forEach(column -> values.add(side + "." + column));
      }
    } else if (origin instanceof StageSpec.Window window) {
      texts.addAll(StageSpec.Window.BOUNDS);
      texts.addAll(window.key());
      for (AggregateSpec aggregate : window.aggregates()) {
        values.add(aggregate.label());
      }
    } else {
      texts.addAll(demandOn(originName(stream)).texts().keySet());
      values.addAll(demandOn(originName(stream)).values().keySet());
    }
    return new Shape(texts, values);
  }

  /** For each column that is read from an input, the first setting that asked for it. */
  public Map<String, Use> usesOf(String input) {
    Map<String, Use> uses = new HashMap<>(demandOn(input).values());
    uses.putAll(demandOn(input).texts());
    return uses;
  }

  /** Where the stream's rows have the columns that the job uses. */
  public ColumnIndex columnsOf(String stream) {
    Shape shape = shapeOf(stream);
    return new ColumnIndex() {
      @Override
      public FieldSelector select(List<String> columns) {
        List<String> fullNames = new ArrayList<>();
        for (String column : columns) {
          fullNames.add(fullName(stream, column));
        }
        return shape.select(fullNames);
      }

      @Override
      public int valueIndex(String column) {
        return shape.valueIndex(fullName(stream, column));
      }
    };
  }

  private String fullName(String stream, String column) {
    if (origin(stream) instanceof StageSpec.Join join) {
      SideColumn inSide = sideOf(join, column, new Use(stream, "columns"));
      return inSide.side() + "." + fullName(inSide.side(), inSide.column());
    }
    return column;
  }
}
