package dev.tidemark.job.internal.plan;

/**
 * A setting of an input or a stage, as a job file spells it, such as {@code key} of {@code paid}.
 */
public record Use(String stream, String setting) {}
