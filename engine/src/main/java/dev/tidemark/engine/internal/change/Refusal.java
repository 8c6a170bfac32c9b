package dev.tidemark.engine.internal.change;

/** A change that cannot be accepted. {@link ChangeGate} words it for the user. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String difference;
  final String remedy;

  /**
   * @param difference a clause
   * @param remedy a way to have the change after all, as an order; empty if there is none
   */
  public Refusal(String difference, String remedy) {
    super(difference);
    this.difference = difference;
    this.remedy = remedy;
  }
}
