package dev.tidemark.formats.records;

import dev.tidemark.formats.output.ValueText;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.data.DataType;
import dev.tidemark.job.internal.data.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is wanted at one path of a binary value. {@link JsonPath} matches the fields, and this adds
 * their declared types, and whether the place lies in a value that is wanted whole.
 */
final class WantedPlace {
  private static final int MOST_PARTS_KEPT = 1000;
  private static final int[] NONE = {};
  private static final WantedPlace UNWANTED = new WantedPlace(null, List.of(), null, false);
  private static final WantedPlace ONLY_IN_JSON = new WantedPlace(null, List.of(), null, true);

  private final @Nullable JsonPath path;
  private final List<@Nullable DataType> typesOfFields;
  private final @Nullable DataType type;
  private final Map<Object, WantedPlace> parts = new HashMap<>();

  /** The members as they last came, so that a record of the same schema needs no lookup. */
  private final @Nullable String[] lastNames;

  private final WantedPlace[] lastMembers;

  final int[] fields;
  final int[] ranks;

  /** Whether it is a part of a value that is wanted as JSON. */
  final boolean isInJson;

  /** Whether its own parts are. */
  final boolean hasPartsInJson;

  final boolean isWanted;

  private WantedPlace(
      @Nullable JsonPath path,
      List<@Nullable DataType> typesOfFields,
      @Nullable DataType typeInWhole,
      boolean isInJson) {
    this.path = path;
    this.typesOfFields = typesOfFields;
    this.isInJson = isInJson;
    fields = path == null ? NONE : path.fields;
    ranks = path == null ? NONE : path.ranks;
    DataType declared = typeInWhole;
    for (int field : fields) {
      declared = declared != null ? declared : typesOfFields.get(field);
    }
    type = declared;
    hasPartsInJson = isInJson || fields.length > 0;
    isWanted =
        hasPartsInJson || (path != null && (path.hasWantedMembers || path.hasWantedElements));
    int remembered = path != null && path.hasWantedMembers ? 256 : 0;
    lastNames = new String[remembered];
    lastMembers = new WantedPlace[remembered];
  }

  static WantedPlace root(List<WantedField> wanted, List<@Nullable DataType> types) {
    return new WantedPlace(JsonPath.root(wanted), types, null, false);
  }

  @Nullable Type expected() {
    if (type != null) {
      return type.kind();
    }
    return fields.length == 0 && path != null && path.hasWantedMembers ? Type.ROW : null;
  }

  /** Whether a declared field lies below it, so that it must be an object or null. */
  boolean isDeclaredRow() {
    return path != null && path.declaredBelow.length > 0;
  }

  /** Its path, if a wanted one goes on into a string here. */
  @Nullable JsonPath pathIntoString() {
    return path != null && path.entersStrings ? path : null;
  }

  String text() {
    return path == null ? "" : path.text();
  }

  /**
   * @param position how many members came before it in its object
   */
  @SuppressWarnings("ReferenceEquality") // A schema has one instance of each name.
  WantedPlace member(String name, int position) {
    if (position >= lastNames.length) {
      return findMember(name);
    }
    if (lastNames[position] != name) {
      lastNames[position] = name;
      lastMembers[position] = findMember(name);
    }
    return lastMembers[position];
  }

  private WantedPlace findMember(String name) {
    if (type == null && (path == null || !path.hasWantedMembers)) {
      return part(null, null);
    }
    WantedPlace known = parts.get(name);
    if (known != null) {
      return known;
    }
    Bytes quoted = new Bytes();
    ValueText.appendName(name, quoted);
    return keep(
        name,
        part(
            path == null || !path.hasWantedMembers
                ? null
                : path.member(quoted.array(), 0, quoted.length() - 1, null),
            typeOfMember(name)));
  }

  private @Nullable DataType typeOfMember(String name) {
    if (type == null || type.kind() == Type.MAP) {
      return type == null ? null : type.field(1);
    }
    return type.fields().stream()
        .filter(field -> field.name().equals(name))
        .map(DataType.Field::type)
        .findFirst()
        .orElse(null);
  }

  WantedPlace element(int index) {
    boolean goesByIndex = path != null && path.hasWantedElements;
    Integer key = goesByIndex ? index : 0;
    WantedPlace known = parts.get(key);
    if (known != null) {
      return known;
    }
    DataType element = type != null && type.kind() == Type.ARRAY ? type.field(0) : null;
    WantedPlace place = part(path != null && goesByIndex ? path.element(index) : null, element);
    // The shared places serve any thread, and so keep nothing.
    return path == null && type == null ? place : keep(key, place);
  }

  private WantedPlace part(@Nullable JsonPath partPath, @Nullable DataType partType) {
    if (partPath == null && partType == null) {
      return hasPartsInJson ? ONLY_IN_JSON : UNWANTED;
    }
    return new WantedPlace(partPath, typesOfFields, partType, hasPartsInJson);
  }

  private WantedPlace keep(Object key, WantedPlace part) {
    if (parts.size() < MOST_PARTS_KEPT) {
      parts.put(key, part);
    }
    return part;
  }
}
