package dev.tidemark.sql.logical;

import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.expr.Expression;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.UniqueKey;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.sql.catalog.Table;
import dev.tidemark.sql.syntax.SqlMistake;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Makes the plan for a script's results. It builds it once to learn what each table must deliver,
 * and again when the inputs' watermarks are known. Two steps that come to the same node share it.
 */
public final class PlanBuilder {
  /**
   * The rows for one output.
   *
   * @param name for the stage that makes them
   * @param upsertKey the columns by which a topic replaces its rows; empty for any other output
   */
  public record Result(
      String name,
      Step step,
      List<String> columnNames,
      List<Slot> columns,
      List<String> upsertKey) {}

  private final List<Result> results;
  private final Map<Table, TableInput> inputs = new LinkedHashMap<>();
  private final List<Node> steps = new ArrayList<>();
  private final Set<String> ids = new HashSet<>();
  private final List<Node.Output> outputs = new ArrayList<>();

  /** The results in which an update would leave its old row behind under another key. */
  private final Set<Result> retracting = new HashSet<>();

  /** The steps whose rows reach an output through nothing that keeps state. */
  private final Set<Step> written = new HashSet<>();

  private WindowFiring firing = WindowFiring.ON_WATERMARK;

  public PlanBuilder(List<Result> results) {
    this.results = results;
    results.forEach(result -> addWritten(result.step()));
    buildAll();
    // Inputs are known by their tables' names, so those must be taken before any stage's is chosen.
    buildAll();
  }

  private void addWritten(Step step) {
    written.add(step);
    if (step.passesChangesOn()) {
      step.inputs.forEach(this::addWritten);
    }
  }

  /** Whether any result could have early rows. */
  public boolean hasWrittenGroups() {
    return written.stream().anyMatch(GroupStep.class::isInstance);
  }

  /** Those that a join waits for come first, which is also the order in which they are read. */
  public List<TableInput> inputs() {
    return inputs.values().stream()
        .sorted(Comparator.comparing(input -> !input.isReadFirst()))
        .toList();
  }

  /** For each result, the id of the stage that makes its rows. */
  public List<String> resultStages() {
    return outputs.stream().map(output -> output.input().id()).toList();
  }

  /**
   * Makes the plan, now that the inputs' watermarks are known.
   *
   * @param specs in the order of the {@link #inputs}
   */
  public Plan build(List<InputSpec> specs, boolean isStrict, WindowFiring firing) {
    this.firing = firing;
    List<TableInput> ordered = inputs();
    for (int i = 0; i < ordered.size(); i++) {
      ordered.get(i).setSpec(specs.get(i));
    }
    buildAll();
    if (!retracting.isEmpty()) {
      buildAll();
    }
    List<Node> all = new ArrayList<>(steps);
    all.addAll(outputs);
    return new Plan(
        ordered.stream().map(TableInput::node).toList(), all, isStrict, Optional.empty(), Map.of());
  }

  private void buildAll() {
    steps.clear();
    outputs.clear();
    ids.clear();
    inputs.values().forEach(input -> ids.add(input.name()));
    results.forEach(this::addOutput);
  }

  private void addOutput(Result result) {
    Demand demand = Demand.of(result.columns());
    Rows rows = result.step().build(retracting.contains(result) ? demand.filtered() : demand, this);
    if (rows.node().emitsChanges() && !keepsKeyInUpdates(result, rows)) {
      retracting.add(result);
    }
    List<Column> columns = new ArrayList<>();
    for (Slot slot : result.columns()) {
      columns.add(Column.nullable(result.columnNames().get(columns.size()), slot.type()));
    }
    Schema schema = new Schema(columns);
    Node select =
        new StatelessNode.Project(
            take(result.name(), ids),
            "select",
            rows.node(),
            schema,
            result.columns().stream().map(rows::valueOf).toList());
    steps.add(select);
    List<Expression> asTheyAre =
        IntStream.range(0, schema.size())
            .mapToObj(column -> Expression.column(schema, column))
            .toList();
    outputs.add(
        new Node.Output(
            take(select.id() + "/output", ids), select, outputs.size(), schema, asTheyAre));
  }

  /** Whether the result's key is made only of the columns that identify the rows. */
  private static boolean keepsKeyInUpdates(Result result, Rows rows) {
    Set<Integer> read = new HashSet<>();
    for (String column : result.upsertKey()) {
      Expression unused =
          rows.valueOf(result.columns().get(result.columnNames().indexOf(column)))
              .replace(
                  part -> {
                    if (part instanceof Expression.ColumnRef ref) {
                      read.add(ref.index());
                    }
                    return null;
                  });
    }
    return UniqueKey.of(rows.node()).containsAll(read);
  }

  /** What the run asks of that step. Only a GROUP BY that is written gives early results. */
  WindowFiring firingOf(Step step, Demand demand) {
    if (!(step instanceof GroupStep && written.contains(step))) {
      return firing.withEarly(null);
    }
    return demand.isFiltered() ? firing.retracting() : firing;
  }

  TableInput inputFor(Table table) {
    Set<String> names = inputs.values().stream().map(TableInput::name).collect(Collectors.toSet());
    return inputs.computeIfAbsent(table, same -> new TableInput(table, take(table.name(), names)));
  }

  /**
   * Adds a node, unless the plan has its equal.
   *
   * @param name what its id is made from
   */
  Node add(String name, Function<String, Node> withId) {
    Node wanted = withId.apply(name);
    for (Node step : steps) {
      if (step.getClass() == wanted.getClass()
          && inputIds(step).equals(inputIds(wanted))
          && withId.apply(step.id()).equals(step)) {
        return step;
      }
    }
    Node added = withId.apply(take(name, ids));
    steps.add(added);
    return added;
  }

  /** The same for a node that could not take a correction back. */
  Node addStateful(SqlParserPos place, Function<String, Node> withId) {
    Node wanted = withId.apply("");
    if (wanted.inputs().stream().anyMatch(Node::emitsChanges)) {
      throw new SqlMistake(
          place,
          "on live input, the rows that this reads are corrected as more come, and only projections and filters can follow such rows;"
              + " compute them for each window, as with TUMBLE or CUMULATE");
    }
    return add(wanted.kind(), withId);
  }

  private static List<String> inputIds(Node node) {
    return node.inputs().stream().map(Node::id).toList();
  }

  /** Such as {@code window}, and then {@code window 2}. */
  private static String take(String name, Set<String> taken) {
    String id = name;
    for (int count = 2; !taken.add(id); count++) {
      id = name + " " + count;
    }
    return id;
  }
}
