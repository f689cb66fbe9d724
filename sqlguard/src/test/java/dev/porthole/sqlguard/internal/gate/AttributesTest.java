package dev.porthole.sqlguard.internal.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.sqlguard.internal.relation.Relation.Attribute;
import dev.porthole.sqlguard.testing.Lookups;
import dev.porthole.sqlguard.testing.OnEveryServer;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** What the catalog says of a column besides its name and type. */
class AttributesTest extends OnEveryServer {
    @Override
    protected void createFixture(TestServer on) {
        database.run(
                "CREATE TABLE lines_sold (a int NOT NULL, b int NOT NULL, c int, PRIMARY KEY (b, a))"
                        + (on == TestServer.SQLITE ? " WITHOUT ROWID" : ""),
                "CREATE TABLE heap (a int)",
                "CREATE VIEW over_lines AS SELECT a, b FROM lines_sold");
    }

    @Test
    void theKeyIsTheFirstColumnOfThePrimaryKey() {
        assertThat(names("lines_sold", Attribute::key)).containsExactly("b");
        assertThat(names("over_lines", Attribute::key)).isEmpty();
        assertThat(names("heap", Attribute::key)).isEqualTo(server == TestServer.SQLITE ? List.of("rowid") : List.of());
    }

    @Test
    void aLoginThatMaySelectReadsEveryColumn() {
        assertThat(names("lines_sold", column -> !column.readable())).isEmpty();
        assertThat(names("over_lines", column -> !column.readable())).isEmpty();
    }

    @Test
    void aColumnThatIsNotGrantedIsNotReadable() {
        assumeTrue(server != TestServer.SQLITE && !database.isBabelfish());
        String reader = database.user(Login.READER);
        database.run("CREATE TABLE partly (a int, b int)");
        switch (server) {
            case POSTGRES ->
                database.run("REVOKE SELECT ON partly FROM " + reader, "GRANT SELECT (a) ON partly TO " + reader);
            case SQLSERVER -> database.run("DENY SELECT ON partly (b) TO " + reader);
            default ->
                database.run(
                        "REVOKE SELECT ON " + database.name() + ".* FROM " + reader,
                        "GRANT SELECT (a), UPDATE (b) ON partly TO " + reader,
                        "GRANT SELECT ON lines_sold TO " + reader,
                        "GRANT SELECT ON over_lines TO " + reader,
                        "GRANT SELECT ON heap TO " + reader);
        }
        assertThat(names("partly", Attribute::readable)).containsExactly("a");
    }

    @Test
    void aFormulaThatTheLoginCannotReadMayUseAnyColumn() {
        assumeTrue(server == TestServer.SQLSERVER && !database.isBabelfish());
        database.run("CREATE TABLE computed (a int, b AS a + 1)");

        assertThat(names("computed", column -> column.formula().equals("*"))).containsExactly("b");
    }

    private List<String> names(String table, Predicate<Attribute> wanted) {
        return Lookups.relation(database, Login.READER, table).attributes().stream()
                .filter(wanted)
                .map(Attribute::name)
                .toList();
    }
}
