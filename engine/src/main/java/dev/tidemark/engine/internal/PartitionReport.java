package dev.tidemark.engine.internal;

import dev.tidemark.core.Watermark;

/** One partition's own watermark, and whether it has a say in the input's. */
public record PartitionReport(String name, Watermark watermark, boolean isIdle) {}
