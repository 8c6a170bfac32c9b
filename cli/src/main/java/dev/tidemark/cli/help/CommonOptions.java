package dev.tidemark.cli.help;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The options that {@code --help} shows for a command that has too many for one screen. The others
 * are left to {@code --help-all}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface CommonOptions {
  /** The options' long names, in the order in which to show them. */
  String[] value();
}
