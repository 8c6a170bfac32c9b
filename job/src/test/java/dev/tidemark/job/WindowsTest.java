package dev.tidemark.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "tumbling:10m",
        "sliding:1h/5m",
        "session:30m",
        "calendar:week",
        "calendar:day@Europe/Paris"
      })
  void textFormReadsBack(String text) {
    assertThat(Windows.parse(text)).hasToString(text);
  }

  @ParameterizedTest
  @CsvSource({
    "sliding:1s/5s,slide",
    "tumbling:0,at least 1ms",
    "calendar:day@Mars,not a time zone",
    "hopping:5s,not a window",
    "sliding:5s,not a window",
    "session:999999999d,million years"
  })
  void refuses(String text, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Windows.parse(text))
        .withMessageContaining(why);
  }
}
