package dev.tidemark.cli.load;

import dev.tidemark.cli.terminal.ExitStatus;
import dev.tidemark.cli.terminal.Terminal;
import dev.tidemark.cli.terminal.TextTable;
import dev.tidemark.jdbc.internal.LoadSpec;
import dev.tidemark.jdbc.internal.LoadTarget;
import dev.tidemark.jdbc.internal.Verifier;
import dev.tidemark.jdbc.internal.Verifier.Fault;
import dev.tidemark.jdbc.internal.sql.Database;
import dev.tidemark.job.internal.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tidemark load verify}. */
@Command(
    name = "verify",
    header =
        "Report rows that are missing, stale or deleted, and the overlap that would have caught them.",
    description =
        "It takes the options of the load, changes nothing, and exits with 1 if it finds such rows.",
    footer = {
      "  tidemark load verify --from jdbc:sqlite:shop.db --to jdbc:sqlite:copy.db \\",
      "    --table orders --cursor updated_at"
    })
final class VerifyCommand implements Callable<Integer> {
  @Mixin(name = "Source")
  LoadOptions load = new LoadOptions();

  @Mixin(name = "Target")
  LoadTargetOptions target = new LoadTargetOptions();

  private final Terminal terminal;

  VerifyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Verifier.Verified nothing =
        new Verifier.Verified(0, 0, Map.of(), List.of(), null, null, List.of());
    return new EachTable(terminal, target, fields(nothing)).run(load.specs(), this::verifyTable);
  }

  private EachTable.Outcome verifyTable(LoadSpec spec, String prefix) {
    Verifier.Verified found;
    try (Database source = load.source().open(false);
        LoadTarget to = target.open(false, source.address(), new LoadFiles())) {
      found = Verifier.run(spec, source, to);
    }
    found.caveats().forEach(caveat -> terminal.warning(prefix + caveat.message()));
    terminal.print(lines(found).stream().map(line -> prefix + line).toList());
    return new EachTable.Outcome(
        found.faults().isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED, fields(found));
  }

  private static String name(Fault fault) {
    return fault.name().toLowerCase(Locale.ROOT);
  }

  private static List<String> lines(Verifier.Verified found) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Checked "
            + Texts.count(found.checked(), "row")
            + ": "
            + Stream.of(Fault.values())
                .map(fault -> Texts.number(found.count(fault)) + " " + name(fault))
                .collect(Collectors.joining(", "))
            + (found.pending() == 0
                ? "."
                : "; " + Texts.number(found.pending()) + " more will come with the next load."));
    if (!found.examples().isEmpty()) {
      TextTable table = new TextTable("fault", "id", "cursor");
      found
          .examples()
          .forEach(example -> table.add(name(example.fault()), example.id(), example.cursor()));
      lines.addAll(table.lines());
    }
    if (found.neededOverlap() != null) {
      lines.add(
          "The missing and stale rows are behind the mark, "
              + found.mark()
              + ". A load with --overlap "
              + found.neededOverlap()
              + " catches them.");
    }
    if (found.count(Fault.DELETED) > 0) {
      lines.add(
          "No cursor shows a delete. A load with --deletes removes those rows; or flag rows in the source instead of deleting them.");
    }
    return lines;
  }

  private static Map<String, @Nullable Object> fields(Verifier.Verified found) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("checked", found.checked());
    for (Fault fault : Fault.values()) {
      fields.put(name(fault), found.count(fault));
    }
    fields.put("pending", found.pending());
    fields.put("mark", found.mark());
    fields.put("needed_overlap", found.neededOverlap());
    fields.put(
        "examples",
        found.examples().stream()
            .map(
                each ->
                    new TreeMap<>(
                        Map.of(
                            "fault", name(each.fault()), "id", each.id(), "cursor", each.cursor())))
            .toList());
    fields.put("caveats", LoadTargetOptions.summaryOf(found.caveats()));
    return fields;
  }
}
