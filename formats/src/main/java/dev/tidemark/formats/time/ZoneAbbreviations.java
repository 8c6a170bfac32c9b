package dev.tidemark.formats.time;

import dev.tidemark.job.internal.setting.Setting;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What abbreviations such as CST mean in a column. Those of the user's zone mean that zone, and one
 * that has several meanings is not guessed. One thread at a time uses an instance.
 */
final class ZoneAbbreviations {
  /** A zone's standard time or its summer time, whatever the season. */
  record Meaning(ZoneId zone, boolean isSummerTime) {
    long offsetMillisAt(long local) {
      if (zone instanceof ZoneOffset fixed) {
        return LocalTimes.millis(fixed);
      }
      ZoneRules rules = zone.getRules();
      for (ZoneOffset offset : rules.getValidOffsets(LocalTimes.dateTimeOf(local))) {
        long millis = LocalTimes.millis(offset);
        if (rules.isDaylightSavings(Instant.ofEpochMilli(local - millis)) == isSummerTime) {
          return millis;
        }
      }
      return LocalTimes.millis(rules.getStandardOffset(Instant.ofEpochMilli(local)))
          + (isSummerTime ? HOUR : 0);
    }
  }

  private static final long HOUR = 3_600_000;
  private static final int MOST_REMEMBERED = 1000;

  /** The hours of RFC 822's American zones. */
  private static final Map<String, Integer> AMERICAN =
      Map.of(
          "EST", -5, "EDT", -4, "CST", -6, "CDT", -5, "MST", -7, "MDT", -6, "PST", -8, "PDT", -7);

  private static final Map<String, Integer> EUROPEAN =
      Map.of("CET", 1, "CEST", 2, "EET", 2, "EEST", 3);

  /** Also used in China, Cuba or the Philippines. */
  private static final Set<String> NOT_ONLY_AMERICAN = Set.of("CST", "CDT", "PST");

  /** One zone for each offset that an abbreviation has. Loading all zones takes a while. */
  private static final class AllZones {
    static final Map<String, Map<Integer, Meaning>> MEANINGS = new HashMap<>();

    /** These stand for their offsets, so that messages name zones that users recognize. */
    private static final List<String> BEST_KNOWN =
        List.of(
            "America/Chicago",
            "America/Los_Angeles",
            "America/Halifax",
            "America/Sao_Paulo",
            "Europe/London",
            "Europe/Lisbon",
            "Europe/Moscow",
            "Africa/Lagos",
            "Africa/Nairobi",
            "Asia/Riyadh",
            "Asia/Kolkata",
            "Asia/Shanghai",
            "Asia/Seoul",
            "Australia/Sydney",
            "Pacific/Auckland");

    static {
      List<String> ids = new ArrayList<>(BEST_KNOWN);
      ids.addAll(new TreeSet<>(ZoneId.getAvailableZoneIds()));
      for (String id : ids) {
        if (id.matches("(Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/.*")) {
          TimeZone zone = TimeZone.getTimeZone(id);
          add(zone, false);
          if (zone.useDaylightTime()) {
            add(zone, true);
          }
        }
      }
    }

    private static void add(TimeZone zone, boolean isSummerTime) {
      MEANINGS
          .computeIfAbsent(nameOf(zone, isSummerTime), name -> new TreeMap<>())
          .putIfAbsent(
              zone.getRawOffset() + (isSummerTime ? zone.getDSTSavings() : 0),
              new Meaning(zone.toZoneId(), isSummerTime));
    }

    static List<Meaning> of(String name) {
      return List.copyOf(MEANINGS.getOrDefault(name, Map.of()).values());
    }
  }

  private final ZoneId zone;
  private final boolean isExpected;
  private final Map<String, Optional<Meaning>> known = new HashMap<>();

  /**
   * @param isExpected whether a pattern says that the word is a zone. Otherwise few are known
   *     beside the user's own, as a word like GET after a time hardly means Georgia's.
   */
  ZoneAbbreviations(ZoneId zone, boolean isExpected) {
    this.zone = zone.normalized();
    this.isExpected = isExpected;
  }

  /** For a name in capitals. Null if it is none, or could mean several zones. */
  @Nullable Meaning meaningOf(String name) {
    if (known.size() > MOST_REMEMBERED) {
      known.clear();
    }
    return known.computeIfAbsent(name, this::find).orElse(null);
  }

  private Optional<Meaning> find(String name) {
    if (EUROPEAN.containsKey(name)) {
      return ofHours(EUROPEAN.get(name));
    }
    if (AMERICAN.containsKey(name)
        && (!NOT_ONLY_AMERICAN.contains(name) || zone.equals(ZoneOffset.UTC))) {
      return ofHours(AMERICAN.get(name));
    }
    if (zone instanceof ZoneOffset offset) {
      if (!offset.equals(ZoneOffset.UTC)
          && AllZones.MEANINGS
              .getOrDefault(name, Map.of())
              .containsKey(1000 * offset.getTotalSeconds())) {
        return Optional.of(new Meaning(offset, false));
      }
    } else {
      TimeZone own = TimeZone.getTimeZone(zone);
      if (name.equals(nameOf(own, false)) || name.equals(nameOf(own, true))) {
        return Optional.of(new Meaning(zone, !name.equals(nameOf(own, false))));
      }
      if (AMERICAN.containsKey(name) && zone.getId().matches("(America|US|Canada)/.*")) {
        return ofHours(AMERICAN.get(name));
      }
    }
    return isExpected && !AMERICAN.containsKey(name) && AllZones.of(name).size() == 1
        ? Optional.of(AllZones.of(name).get(0))
        : Optional.empty();
  }

  private static Optional<Meaning> ofHours(int hours) {
    return Optional.of(new Meaning(ZoneOffset.ofHours(hours), false));
  }

  private static String nameOf(TimeZone zone, boolean isSummerTime) {
    return zone.getDisplayName(isSummerTime, TimeZone.SHORT, Locale.US).toUpperCase(Locale.ROOT);
  }

  /** What to tell the user of a name that was read as American for want of a zone. */
  Optional<String> doubtAbout(String name) {
    return zone.equals(ZoneOffset.UTC) && NOT_ONLY_AMERICAN.contains(name)
        ? Optional.of(
            "%s is taken as the American zone (UTC%d); if it is another, give %s"
                .formatted(name, AMERICAN.get(name), Setting.ZONE))
        : Optional.empty();
  }

  /** For a name without a {@link #meaningOf}: what to do, if any zone has that name. */
  static Optional<String> remedyFor(String name) {
    List<String> zones = AllZones.of(name).stream().map(each -> each.zone().getId()).toList();
    return zones.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "give %s with the zone that %s stands for, such as %s"
                .formatted(Setting.ZONE, name, String.join(" or ", zones)));
  }
}
