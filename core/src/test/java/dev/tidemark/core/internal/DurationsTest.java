package dev.tidemark.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "250ms,250",
    "10s,10000",
    "1h30m,5400000",
    "2d,172800000",
    "10 minutes,600000",
    "PT10M,600000",
    "0,0",
    "1.5s,1500",
    "1 H 1 min,3660000"
  })
  void readsAndPrintsBack(String text, long millis) {
    assertThat(Durations.parse(text)).hasMillis(millis);
    assertThat(Durations.parse(Durations.format(millis))).hasMillis(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "5,no unit",
    "-5s,negative",
    "PT-5S,negative",
    "5x,not a duration",
    "'',not a duration",
    "5s!,not a duration",
    "0.1ms,whole number",
    "99999999999999999999d,whole number"
  })
  void refuses(String text, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Durations.parse(text))
        .withMessageContaining(why);
  }
}
