package dev.tidemark.flink.runner.wire;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** A field that is set when Flink opens the operator, and so is not null when it is used. */
@Target(ElementType.FIELD)
public @interface Opened {}
