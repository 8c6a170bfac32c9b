package dev.tidemark.job.internal.plan;

import dev.tidemark.job.internal.Nearest;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import java.util.ArrayList;
import java.util.List;

/** The columns of a window's results: its bounds and keys as text, and its aggregates. */
final class WindowColumns implements StreamColumns {
  private final String name;
  private final Schema schema;

  WindowColumns(StageSpec.Window window) {
    name = window.name();
    List<String> texts = new ArrayList<>(WindowNode.BOUNDS);
    texts.addAll(window.key());
    List<String> numbers = new ArrayList<>();
    for (AggregateSpec aggregate : window.aggregates()) {
      numbers.add(aggregate.label());
    }
    schema = Schema.ofFields(texts, numbers);
  }

  @Override
  public void require(String column, Type type, Use use) {
    if (indexOf(column, type) != Schema.ABSENT) {
      return;
    }
    List<String> all = schema.names();
    String results = "the results of " + Texts.quote(name);
    if (!all.contains(column)) {
      throw new JobMistake(
          use,
          "there is no "
              + Texts.quote(column)
              + " in "
              + results
              + ", which have "
              + String.join(", ", all)
              + "; did you mean "
              + Texts.quote(Nearest.of(column, all))
              + "?");
    }
    throw new JobMistake(
        use,
        Texts.quote(column)
            + " in "
            + results
            + (type == Type.NUMBER
                ? " is text, and a number is needed here; use one of "
                : " is a number, and text is needed here; use one of ")
            + String.join(", ", schema.namesOf(type)));
  }

  @Override
  public Type naturalType(String column, Use use) {
    return indexOf(column, Type.NUMBER) == Schema.ABSENT ? Type.TEXT : Type.NUMBER;
  }

  @Override
  public int indexOf(String column, Type type) {
    return schema.indexOf(column, type);
  }

  @Override
  public int size() {
    return schema.size();
  }
}
