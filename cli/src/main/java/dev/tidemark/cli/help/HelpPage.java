package dev.tidemark.cli.help;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/**
 * A command's help: what it does, its examples, and then its options. The examples are the footer
 * of its {@code Command} annotation, and the name of each capitalized mixin is a heading.
 *
 * <p>Picocli's own layout would break lines inside URLs and times, and its argument groups, which
 * have headings too, let a repeated option pass unnoticed.
 */
public final class HelpPage {
  private static final int WIDTH = 100;
  private static final int LABEL_WIDTH = 26;

  private final CommandSpec command;
  private final List<String> lines = new ArrayList<>();

  private HelpPage(CommandSpec command) {
    this.command = command;
    addIntroduction();
  }

  /** About one screen, with the {@link CommonOptions}. */
  public static List<String> brief(CommandSpec command) {
    CommonOptions common = command.userObject().getClass().getAnnotation(CommonOptions.class);
    if (common == null) {
      return full(command);
    }
    HelpPage page = new HelpPage(command);
    List<ArgSpec> shown = new ArrayList<>(command.positionalParameters());
    for (String name : common.value()) {
      shown.add(requireNonNull(command.findOption(name), name));
    }
    page.addSection("Common options", shown);
    page.lines.add("");
    page.lines.add("'" + command.qualifiedName() + " --help-all' lists every option.");
    return page.lines;
  }

  /** With every option. */
  public static List<String> full(CommandSpec command) {
    HelpPage page = new HelpPage(command);
    page.addSection("Arguments", command.positionalParameters());
    List<OptionSpec> others = new ArrayList<>(command.options());
    Map<String, CommandSpec> headings = new LinkedHashMap<>(command.mixins());
    headings.keySet().removeIf(name -> !Character.isUpperCase(name.charAt(0)));
    headings.forEach(
        (heading, mixin) -> {
          others.removeAll(mixin.options());
          page.addSection(heading, mixin.options());
        });
    if (command.parent() != null) {
      others.removeIf(OptionSpec::inherited);
    }
    page.addSection(headings.isEmpty() ? "Options" : "Other", others);
    return page.lines;
  }

  private void addIntroduction() {
    UsageMessageSpec usage = command.usageMessage();
    addWrapped("", formatted(usage.header()));
    lines.add("");
    lines.add("Examples:");
    Stream.of(usage.footer()).map(String::formatted).forEach(lines::add);
    if (usage.customSynopsis().length > 0) {
      lines.add("");
      lines.add("Usage:");
      Stream.of(usage.customSynopsis()).forEach(line -> lines.add("  " + line.formatted()));
    }
    if (usage.description().length > 0) {
      lines.add("");
      addWrapped("", formatted(usage.description()));
    }
    if (!command.subcommands().isEmpty()) {
      lines.add("");
      lines.add("Commands:");
      command
          .subcommands()
          .forEach(
              (name, each) ->
                  addWrapped(
                      "  %-12s".formatted(name),
                      formatted(each.getCommandSpec().usageMessage().header())));
    }
  }

  private void addSection(String heading, List<? extends ArgSpec> arguments) {
    List<? extends ArgSpec> shown = arguments.stream().filter(each -> !each.hidden()).toList();
    if (shown.isEmpty()) {
      return;
    }
    lines.add("");
    lines.add(heading + ":");
    for (ArgSpec argument : shown) {
      String label = "  " + label(argument);
      if (label.length() + 2 > LABEL_WIDTH) {
        lines.add(label);
        label = "";
      }
      addWrapped(
          label + " ".repeat(LABEL_WIDTH - label.length()),
          String.join(" ", argument.description()));
    }
  }

  private static String label(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option)) {
      return argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
    }
    String names = String.join(", ", option.names());
    if (option.arity().max() == 0) {
      return names;
    }
    return names + " " + option.paramLabel() + (option.splitRegex().isEmpty() ? "" : ",...");
  }

  private static String formatted(String[] parts) {
    return String.join(" ", parts).formatted();
  }

  /** Breaks the text at spaces, and indents each further line as far as the prefix is long. */
  private void addWrapped(String prefix, String text) {
    StringBuilder line = new StringBuilder(prefix);
    for (String word : text.split(" ", -1)) {
      if (line.length() > prefix.length() && line.length() + word.length() > WIDTH) {
        lines.add(line.toString().stripTrailing());
        line = new StringBuilder(" ".repeat(prefix.length()));
      }
      line.append(word).append(' ');
    }
    lines.add(line.toString().stripTrailing());
  }
}
