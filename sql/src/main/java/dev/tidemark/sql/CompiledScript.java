package dev.tidemark.sql;

import dev.tidemark.job.UsageException;
import dev.tidemark.job.internal.connect.DeclaredRows;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.rules.WindowFiring;
import dev.tidemark.sql.catalog.Property;
import dev.tidemark.sql.catalog.Table;
import dev.tidemark.sql.logical.PlanBuilder;
import dev.tidemark.sql.logical.TableInput;
import dev.tidemark.sql.query.ResultBinder;
import dev.tidemark.sql.syntax.ScriptParser;
import dev.tidemark.sql.syntax.SqlMistake;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A script with all its names and types resolved. Only its inputs' watermarks and clocks are still
 * open. Every method throws a {@link UsageException} that shows the place of a mistake.
 */
public final class CompiledScript {
  private static final int MILLISECOND_DIGITS = 3;

  private final ScriptSource source;
  private final Statements statements;
  private final List<ResultBinder.Target> targets;
  private final PlanBuilder builder;
  private final List<SourceTable> sources = new ArrayList<>();

  private CompiledScript(ScriptSource source) {
    this.source = source;
    statements = new Statements(ScriptParser.parse(source.text().text()), source.given());
    targets = statements.results.targets();
    if (targets.isEmpty()) {
      throw new SqlMistake(
          SqlParserPos.ZERO,
          "the script has nothing to run; end it with a SELECT, or add an INSERT INTO");
    }
    builder = new PlanBuilder(targets.stream().map(ResultBinder.Target::result).toList());
    builder.inputs().forEach(this::addSource);
  }

  public static CompiledScript of(ScriptSource source) {
    try {
      return new CompiledScript(source);
    } catch (SqlMistake mistake) {
      throw source.text().refusal(mistake);
    }
  }

  private void addSource(TableInput input) {
    Table table = input.table();
    DeclaredRows.RowTime time = new DeclaredRows.NoTime();
    if (input.computedTime() != null) {
      time = new CompiledTime(source, sources.size(), input.computedTime());
    } else if (input.timeField() != null) {
      time = new DeclaredRows.TimeField(input.timeField());
    }
    Long delay = table.eventTime() == null ? null : table.eventTime().delayMillis();
    sources.add(
        new SourceTable(
            input.name(),
            table.place(),
            table.options(),
            table.physicalColumns(),
            table.primaryKey(),
            input.rows(time),
            table.eventTime() == null ? null : table.eventTime().column(),
            delay,
            table.isFinite(),
            input.isReadFirst()));
  }

  /** In the order of the plan's inputs. */
  public List<SourceTable> sources() {
    return List.copyOf(sources);
  }

  /** In the order of the plan's outputs. */
  public List<SinkTable> sinks() {
    List<SinkTable> sinks = new ArrayList<>();
    for (ResultBinder.Target target : targets) {
      String stage = builder.resultStages().get(sinks.size());
      Table table = target.table();
      sinks.add(
          table == null
              ? new SinkTable("", target.place(), List.of(), stage, List.of(), List.of(), List.of())
              : new SinkTable(
                  table.name(),
                  target.place(),
                  table.options(),
                  stage,
                  target.result().columnNames(),
                  table.primaryKey(),
                  table.partitionKeys()));
    }
    return sinks;
  }

  /** Every {@code SET} but that of the zone. The caller honours, refuses or notes each. */
  public List<Property> settings() {
    return List.copyOf(statements.settings);
  }

  /** {@code table.local-time-zone}. */
  public ZoneId zone() {
    return statements.zone;
  }

  /** What the user should know about how the script is run. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>(statements.expressions.notes());
    for (SourceTable table : sources) {
      List<DeclaredRows.Field> fields = new ArrayList<>(table.rows().fields());
      if (table.rows().time() instanceof DeclaredRows.TimeField time) {
        fields.add(time.field());
      }
      fields.stream()
          .filter(
              field ->
                  field.type().kind().isTimestamp()
                      && field.type().precision() > MILLISECOND_DIGITS)
          .distinct()
          .forEach(
              field ->
                  notes.add(
                      table.name()
                          + "."
                          + field.name()
                          + " is a "
                          + field.type()
                          + ", and is kept to the millisecond"));
    }
    for (TableInput input : builder.inputs()) {
      DeclaredRows.Field time = input.timeField();
      if (input.table().isChangelog() && (time == null || !time.isMetadata())) {
        notes.add(
            "in %s, a delete has no time of its own, and takes %s; for exact versions, put the WATERMARK on the metadata '%s'"
                .formatted(
                    input.name(),
                    input.table().isUpserted()
                        ? "one from the records before it"
                        : "that of the row that it deletes",
                    input.table().isUpserted() ? "timestamp" : "value.source.timestamp"));
      }
    }
    return notes;
  }

  /** Whether any of its results could have early rows. */
  public boolean canGiveEarlyResults() {
    return builder.hasWrittenGroups();
  }

  /** Whether the script asks for its plan with {@code EXPLAIN}, and so is not to be run. */
  public boolean isExplain() {
    return statements.isExplain;
  }

  /**
   * Makes the plan for those watermarks and clocks.
   *
   * @param inputs one for each source, with its name
   */
  public Plan plan(List<InputSpec> inputs, boolean isStrict) {
    return plan(inputs, isStrict, WindowFiring.ON_WATERMARK);
  }

  /** The same, where the script's windows fire in that way. */
  public Plan plan(List<InputSpec> inputs, boolean isStrict, WindowFiring firing) {
    try {
      Plan plan = builder.build(inputs, isStrict, firing);
      // An input's sender may be a column that no query reads.
      sources.clear();
      builder.inputs().forEach(this::addSource);
      return plan;
    } catch (SqlMistake mistake) {
      throw source.text().refusal(mistake);
    }
  }

  /** The text that {@code EXPLAIN} prints for a plan of this script. */
  public String explain(Plan plan) {
    return PlanText.of(plan, sources);
  }
}
