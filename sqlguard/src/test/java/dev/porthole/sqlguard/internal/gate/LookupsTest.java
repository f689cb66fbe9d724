package dev.porthole.sqlguard.internal.gate;

import static dev.porthole.core.ErrorCode.NOT_ALLOWED;
import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.AccessToken;
import dev.porthole.core.Caller;
import dev.porthole.core.Engine;
import dev.porthole.core.Porthole;
import dev.porthole.core.PortholeException;
import dev.porthole.core.QueryRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.Failing;
import dev.porthole.sqlguard.testing.OnEveryServer;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Finding rows by a masked value: with a pseudonym, or with one of a limited number of literals. */
class LookupsTest extends OnEveryServer {
    private static final String AWKWARD = "o'neil\\x@example.org";

    @Override
    protected void createFixture(TestServer on) {
        String written = AWKWARD.replace("'", "''").replace("\\", on.engine() == Engine.MYSQL ? "\\\\" : "\\");
        database.run(
                "CREATE TABLE members (id int, email varchar(80), card_number bigint, password varchar(9), notes varchar(80))",
                "INSERT INTO members VALUES (1, '%s', 4242424242424242, 'hunter', 'ask kim@example.org'), (2, 'Bo@example.org', 5, 'x', 'none')"
                        .formatted(written));
    }

    @Test
    void aPseudonymFindsItsRow() {
        Porthole porthole = database.porthole(
                Login.OWNER, Policy.builder().lookupsPerHour(0).build());
        List<List<Object>> shown = porthole.query(ENV, "SELECT email, card_number FROM members ORDER BY id")
                .rows();
        Object email = shown.get(0).get(0);

        assertThat(ids(porthole, "email = '%s'".formatted(email))).isEqualTo("[[1]]");
        assertThat(ids(porthole, "email = ?", email)).isEqualTo("[[1]]");
        assertThat(ids(porthole, "card_number = '%s'".formatted(shown.get(0).get(1))))
                .isEqualTo("[[1]]");
        assertThat(ids(
                        porthole,
                        "lower(email) = lower('%s')".formatted(shown.get(1).get(0))))
                .isEqualTo("[[2]]");
        String both = "SELECT id FROM members WHERE email IN ('%s', '%s')"
                .formatted(email, shown.get(1).get(0));
        assertThat(porthole.query(QueryRequest.of(ENV, both).withMaxRows(1).withTotal())
                        .total())
                .hasValue(2);
    }

    @Test
    void aPseudonymIsNeverTurnedBack() {
        Porthole porthole = database.porthole(Login.OWNER, Policy.DEFAULT);
        Object email = porthole.query(ENV, "SELECT email FROM members WHERE id = 2")
                .rows()
                .get(0)
                .get(0);

        for (String sql : List.of(
                "SELECT '%s'",
                "SELECT id FROM members WHERE notes = '%s'",
                "SELECT id FROM members WHERE email = 'x%s'",
                "SELECT id FROM members WHERE email LIKE '%s'",
                "SELECT g FROM members, (SELECT '%s' AS g) s WHERE email = g",
                "SELECT '%s' INTERSECT SELECT email FROM members",
                "SELECT nullif('%s', email) AS a FROM members",
                "SELECT id FROM members WHERE '%s' IN (email, concat('a', id))",
                "SELECT CASE '%s' WHEN email THEN 0 WHEN concat('a', id) THEN 1 END AS a FROM members",
                "VALUES ((SELECT count(*) FROM members WHERE email = '%s'))",
                "SELECT CASE WHEN email = '%s' THEN 1 END FROM members",
                "SELECT '%1$s' AS a FROM members WHERE email = '%1$s'")) {
            if (!(sql.startsWith("VALUES") && server.engine() == Engine.SQLSERVER)) {
                Failing.with(NOT_ALLOWED, () -> porthole.query(ENV, sql.formatted(email)));
            }
        }
        for (String sql : List.of(
                "SELECT id FROM members WHERE card_number = '%s'",
                "SELECT id FROM members WHERE (id, id) = (1, 2, 3) AND email = '%s'",
                "SELECT id FROM members GROUP BY notes HAVING nothing_such AND email = '%s'")) {
            assertThat(said(() -> porthole.query(ENV, sql.formatted(email))))
                    .doesNotContainIgnoringCase("bo@")
                    .doesNotContain("<email:masked>");
        }
        assertThat(said(() ->
                        porthole.explain(QueryRequest.of(ENV, "SELECT id FROM members WHERE email = '" + email + "'"))))
                .doesNotContainIgnoringCase("bo@");
    }

    @Test
    void aPseudonymWorksOnlyForTheCallerThatWasGivenIt() {
        Porthole porthole = database.porthole(Login.OWNER, Policy.DEFAULT);
        List<Object> row = as("ann", porthole)
                .query(ENV, "SELECT email, password FROM members WHERE id = 2")
                .rows()
                .get(0);

        assertThat(ids(as("ann", porthole), "email = ?", row.get(0))).isEqualTo("[[2]]");
        assertThat(Failing.with(NOT_ALLOWED, () -> ids(as("bob", porthole), "email = ?", row.get(0))))
                .hasMessageContaining("not known");
        Failing.with(NOT_ALLOWED, () -> ids(as("ann", porthole), "password = ?", row.get(1)));
    }

    @Test
    void everyRouteDrawsOnOneBudget() {
        Porthole porthole = database.porthole(
                Login.OWNER, Policy.builder().lookupsPerHour(8).build());

        ids(porthole, "email IN ('a', 'b', 'a', '')");
        ids(porthole, "email = ?", "c");
        ids(porthole, "email LIKE 'd' OR email LIKE '%@example.org'");
        ids(porthole, "email IN (SELECT 'e' UNION ALL SELECT 'a')");
        ids(porthole, "CASE email WHEN 'f' THEN 1 END = 1");
        Failing.with(NOT_ALLOWED, () -> ids(porthole, "email IN ('x', 'y', 'z')"));
        ids(porthole, "nullif(email, 'g') IS NULL AND notes LIKE '%h%'");

        assertThat(Failing.with(NOT_ALLOWED, () -> ids(porthole, "email = ?", "i"))
                        .hint())
                .contains("lookupsPerHour");
        Failing.with(
                NOT_ALLOWED, () -> porthole.explain(QueryRequest.of(ENV, "SELECT id FROM members WHERE email = 'i'")));
        assertThat(ids(porthole, "email <> 'a' AND id = 2")).isEqualTo("[[2]]");
        assertThat(ids(as("ann", porthole), "email = ?", "Bo@example.org")).isEqualTo("[[2]]");
        if (server.engine() == Engine.MYSQL) {
            Failing.with(NOT_ALLOWED, () -> ids(porthole, "email = 'i<ssn:' 'masked>'"));
        }
    }

    @Test
    void aLongNumberIsNotRoundedToMatchMany() {
        Porthole porthole = database.porthole(Login.OWNER, Policy.DEFAULT);

        Failing.with(NOT_ALLOWED, () -> ids(porthole, "coalesce(card_number, CAST(0 AS float)) = 4242424242424242"));
    }

    private static Porthole as(String token, Porthole porthole) {
        return porthole.as(Caller.remoteAgent("agent", new AccessToken(token, List.of(ENV), Instant.EPOCH)));
    }

    private static String ids(Porthole porthole, String condition, Object... parameters) {
        return porthole.query(ENV, "SELECT id FROM members WHERE " + condition, parameters)
                .rows()
                .toString();
    }

    private static String said(Supplier<Answer> call) {
        try {
            return call.get().toJson();
        } catch (PortholeException failure) {
            return failure.toAnswer().toJson();
        }
    }
}
