package dev.tidemark.cli.options;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Lists a command's options under the names of the mixins that they come from. Picocli's own
 * argument groups would give headings too, but let a repeated option pass unnoticed.
 */
public final class OptionSections implements IHelpSectionRenderer {
  @Override
  public String render(Help help) {
    StringBuilder text = new StringBuilder();
    List<OptionSpec> others = new ArrayList<>(help.commandSpec().options());
    help.commandSpec()
        .mixins()
        .forEach(
            (name, mixin) -> {
              if (Character.isUpperCase(name.charAt(0))) {
                others.removeAll(mixin.options());
                text.append(section(name, mixin.options(), help));
              }
            });
    return text + section(text.isEmpty() ? "Options" : "Other", others, help);
  }

  private static String section(String heading, List<OptionSpec> options, Help help) {
    return "\n" + heading + ":\n" + help.optionListExcludingGroups(options);
  }
}
