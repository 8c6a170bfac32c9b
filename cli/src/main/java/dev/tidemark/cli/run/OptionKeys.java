package dev.tidemark.cli.run;

import dev.tidemark.cli.options.Converters;
import dev.tidemark.cli.options.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Sets options from the keys of a job file. The keys are the options' own names and go through the
 * same parser, so the two cannot drift apart.
 */
final class OptionKeys {
  private final Map<String, Object> owners = new LinkedHashMap<>();

  /** The objects are picocli mixins. */
  OptionKeys(Object... options) {
    for (Object owner : options) {
      for (OptionSpec option : CommandSpec.forAnnotatedObject(owner).options()) {
        owners.put(option.longestName().substring(2), owner);
      }
    }
  }

  OptionKeys without(String key) {
    owners.remove(key);
    return this;
  }

  /** Those other keys, and then these. */
  List<String> keysAfter(String... others) {
    return Stream.concat(Stream.of(others), owners.keySet().stream()).toList();
  }

  /** Sets each of its options that the section has, unless the command line gave that option. */
  void apply(YamlSection section, Set<String> givenOptions) {
    for (String key : section.keys()) {
      Object owner = owners.get(key);
      if (owner != null && !givenOptions.contains("--" + key)) {
        set(owner, section, key);
      }
    }
  }

  /** A new parser takes the values so far as its defaults, so it changes only this option. */
  private static void set(Object owner, YamlSection section, String key) {
    CommandLine parser = new CommandLine(owner).setExpandAtFiles(false);
    Converters.registerAll(parser);
    OptionSpec option = parser.getCommandSpec().findOption(key);
    List<String> arguments = new ArrayList<>();
    if (option.type() == boolean.class) {
      arguments.add("--" + key + "=" + section.flag(key));
    } else {
      for (String value : option.isMultiValue() ? section.names(key) : List.of(section.text(key))) {
        arguments.add(
            "--"
                + key
                + "="
                + (option.type() == Path.class || option.type() == Target.class
                    ? section.at(key, () -> section.resolve(value))
                    : value));
      }
    }
    try {
      parser.parseArgs(arguments.toArray(String[]::new));
    } catch (ParameterException e) {
      throw section.mistake(
          key,
          String.valueOf(e.getMessage())
              .replaceFirst("^Invalid value for option '--(.*?)'( \\(\\w+\\))?", "$1"));
    }
  }
}
