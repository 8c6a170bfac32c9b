package dev.tidemark.core.strategy;

/** Makes the policies of one stream, and owns whatever state they share. */
@FunctionalInterface
public interface PolicyFactory extends Stateful {
  /** A new policy for the partition with that name. */
  WatermarkPolicy create(String partition);
}
