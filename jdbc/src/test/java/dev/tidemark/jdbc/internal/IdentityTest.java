package dev.tidemark.jdbc.internal;

import static dev.tidemark.testkit.Databases.execute;
import static dev.tidemark.testkit.Databases.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.jdbc.internal.Verifier.Fault;
import dev.tidemark.testkit.Databases.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Source and target agree on which rows are the same. */
class IdentityTest extends LoadFixture {

  private void createWith(Kind source, String sourceId, Kind target, String targetId)
      throws Exception {
    from = withTable(source, sourceId);
    to = withTable(target, targetId);
  }

  /** Without a type for the id, it has no table. */
  private String withTable(Kind kind, String id) throws Exception {
    String url = newDatabase(kind);
    if (kind == Kind.POSTGRES) {
      execute(
          url,
          "CREATE EXTENSION citext",
          "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
    }
    if (id != null) {
      execute(url, "CREATE TABLE t (c integer, id " + id + ")");
    }
    return url;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SQLITE   | text    | SQLITE   | text COLLATE NOCASE PRIMARY KEY       | 'aB' | 'Ab'
      SQLITE   | text    | SQLITE   | text, UNIQUE (id COLLATE NOCASE)      | 'aB' | 'Ab'
      SQLITE   | text    | SQLITE   | text COLLATE RTRIM PRIMARY KEY        | 'a'  | 'a '
      SQLITE   | text    | SQLITE   | integer PRIMARY KEY                   | '01' | '001'
      SQLITE   | ""      | POSTGRES | text PRIMARY KEY                      | 1    | '1'
      SQLITE   | text    | POSTGRES | citext PRIMARY KEY                    | 'aB' | 'Ab'
      SQLITE   | text    | POSTGRES | char(3) PRIMARY KEY                   | 'a'  | 'a '
      POSTGRES | text    | POSTGRES | text COLLATE blind PRIMARY KEY        | 'e'  | 'É'
      POSTGRES | numeric | POSTGRES | numeric(5) PRIMARY KEY                | 1.1  | 1.2
      POSTGRES | bigint  | SQLITE   | real PRIMARY KEY                      | 9007199254740992 | 9007199254740993
      """)
  void aCoarserKeyIsRefusedBeforeRowsMerge(
      Kind source, String sourceId, Kind target, String targetId, String first, String second)
      throws Exception {
    createWith(source, sourceId + " PRIMARY KEY", target, targetId);
    insert("(" + first + ", 1)");
    assertThat(load().written()).isOne();
    insert("(" + second + ", 2)");

    assertThatThrownBy(this::load).hasMessageContaining("does not tell the row with id");
    assertThatThrownBy(() -> verify(spec(null)))
        .hasMessageContaining("does not tell the row with id");
    assertThat(rows(to, "SELECT c FROM t")).containsExactly("[1]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SQLITE   | text COLLATE NOCASE | SQLITE   |                    | ann | Ann
      SQLITE   | text COLLATE RTRIM  | SQLITE   |                    | ann | "ann "
      SQLITE   | text COLLATE NOCASE | SQLITE   | text PRIMARY KEY   | ann | Ann
      SQLITE   | text COLLATE NOCASE | POSTGRES |                    | ann | Ann
      POSTGRES | citext              | POSTGRES |                    | ann | Ann
      POSTGRES | citext              | POSTGRES | citext PRIMARY KEY | ann | Ann
      POSTGRES | citext              | SQLITE   |                    | ann | Ann
      POSTGRES | text COLLATE blind  | POSTGRES |                    | e   | É
      POSTGRES | numeric             | POSTGRES |                    | 1.0 | 1.00
      POSTGRES | numeric             | SQLITE   |                    | 1.0 | 1.00
      """)
  void anIdThatIsSpelledAnewStaysOneRow(
      Kind source, String sourceId, Kind target, String targetId, String before, String after)
      throws Exception {
    createWith(source, sourceId + " PRIMARY KEY", target, targetId);
    insert("('" + before + "', 1), ('7', 1), ('8', 1)");
    load();
    execute(from, "UPDATE t SET id = '" + after + "', c = 2 WHERE id = '" + before + "'");

    assertThat(load().written()).isOne();
    assertThat(rows(to, "SELECT id, c FROM t"))
        .containsExactlyInAnyOrder("[" + after + ", 2]", "[7, 1]", "[8, 1]");
    assertThat(verify(spec(null)).faults()).isEmpty();
  }

  @Test
  void anOldSpellingGoesOnlyWhenTheNewOneIsThere() throws Exception {
    createWith(Kind.SQLITE, "text COLLATE NOCASE PRIMARY KEY", Kind.SQLITE, "text PRIMARY KEY");
    insert("('ann', 1), ('bob', 1), ('cy', 2)");
    load();
    execute(from, "UPDATE t SET id = 'Ann' WHERE id = 'ann'");
    execute(to, "INSERT INTO t (id, c) VALUES ('BOB', 0)");
    assertThat(verify(spec(null)).examples())
        .contains(new Verifier.Example(Fault.DELETED, "BOB", ""));
    insert("('di', 3)");
    load();

    assertThat(rows(to, "SELECT id FROM t ORDER BY id"))
        .containsExactly("[ann]", "[bob]", "[cy]", "[di]");
  }

  @Test
  void anIdThatAChildTableRepeatsIsRefusedAlsoInALaterRun() throws Exception {
    create(Kind.POSTGRES, "integer");
    insert("(1, 1), (2, 2)");
    execute(from, "CREATE TABLE child () INHERITS (t)", "INSERT INTO child VALUES (3, 2)");
    assertThat(load().written()).isEqualTo(3);
    execute(from, "INSERT INTO child VALUES (1, 5)");

    assertThatThrownBy(this::load).hasMessageContainingAll("inherit", "[1]");
    assertThat(rows(to, "SELECT c FROM t WHERE id = 1")).containsExactly("[1]");
  }

  @Test
  void aKeyThatIsFinerThanItsColumnDoesNotMakeIdsUnique() throws Exception {
    createWith(Kind.SQLITE, "text COLLATE NOCASE, UNIQUE (id COLLATE BINARY)", Kind.SQLITE, null);
    insert("('0', 1), ('a', 1), ('A', 1)");

    assertThatThrownBy(this::load).hasMessageContaining("several rows");
  }
}
