package dev.porthole.sqlguard.internal.gate;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.core.Porthole;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.OnEveryServer;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two databases that differ only in masked values give the same answers, errors and row counts. */
class TwinDatabasesTest extends OnEveryServer {
    private static final int QUERIES = Integer.getInteger("twinQueries", 500);

    @Override
    protected void createFixture(TestServer on) {
        database.run(
                """
                CREATE TABLE twins (id int, name varchar(9), email varchar(40), phone varchar(20), ssn varchar(11),
                  password_hash varchar(40), pin varchar(4), fld varchar(14), meta %s)""".formatted(on.engine() == Engine.POSTGRES ? "jsonb" : "varchar(99)"),
                "CREATE TABLE digits (d int)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (11), (12), (48), (50), (104), (122), (219), (1235)");
    }

    @Test
    void noQueryTellsThemApart() {
        // Babelfish takes some tenths of a second for each.
        List<String> queries = queries(database.isBabelfish() ? QUERIES / 12 : QUERIES);
        List<String> first = outcomes(Policy.DEFAULT, queries, true);
        List<String> second = outcomes(Policy.DEFAULT, queries, false);

        assertThat(differences(queries, first, second)).isEmpty();
        assertThat(first.stream().filter(outcome -> outcome.startsWith("[")).count())
                .as("queries that ran")
                .isGreaterThan(queries.size() / 6);
    }

    @Test
    void withoutTheRuleManyDo() {
        List<String> queries = queries(database.isBabelfish() ? 30 : 100);
        Policy output = Policy.builder().mask(Policy.Mask.OUTPUT).build();

        assertThat(differences(queries, outcomes(output, queries, true), outcomes(output, queries, false)))
                .isNotEmpty();
    }

    private List<String> queries(int count) {
        return IntStream.range(0, count)
                .mapToObj(seed -> new ProbingQueries(seed * 0x9E3779B97F4A7C15L, server.engine()).query())
                .toList();
    }

    private static List<String> differences(List<String> queries, List<String> first, List<String> second) {
        return IntStream.range(0, queries.size())
                .filter(index -> !first.get(index).equals(second.get(index)))
                .mapToObj(index -> queries.get(index) + "\n  " + first.get(index) + "\n  " + second.get(index) + "\n")
                .toList();
    }

    private List<String> outcomes(Policy policy, List<String> queries, boolean first) {
        database.run(ProbingQueries.fixture(first));
        Porthole porthole = database.porthole(Login.OWNER, policy);
        return queries.stream().map(sql -> outcome(porthole, sql)).toList();
    }

    /** The order of rows counts only where the query asks for one. */
    private static String outcome(Porthole porthole, String sql) {
        try {
            Stream<String> rows = porthole.query(ENV, sql).rows().stream()
                    .map(row -> row.toString().replaceAll("<(\\w+):[0-9a-f]{12}>", "<$1>"));
            return (sql.endsWith(", id") ? rows : rows.sorted()).toList().toString();
        } catch (PortholeException failure) {
            return failure.code().id() + ": " + failure.getMessage() + " " + failure.hint();
        }
    }
}
