package dev.porthole.sqlguard.internal.script;

import static dev.porthole.core.env.SavedQuery.Type.BOOLEAN;
import static dev.porthole.core.env.SavedQuery.Type.INTEGER;
import static dev.porthole.core.env.SavedQuery.Type.NUMBER;
import static dev.porthole.core.env.SavedQuery.Type.STRING;
import static dev.porthole.core.env.SavedQuery.Type.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.Engine;
import dev.porthole.core.Porthole;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.core.env.SavedQuery;
import dev.porthole.sqlguard.testing.OnEveryServer;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A parameter finds the rows that the same value would find if it were written into the SQL. */
class SavedQueryValuesTest extends OnEveryServer {

    @Override
    protected void createFixture(TestServer on) {
        boolean sqlServer = on == TestServer.SQLSERVER;
        database.run(
                "CREATE TABLE visits (id int, label %s, email varchar(40), big bigint, seen %s)"
                        .formatted(sqlServer ? "nvarchar(40)" : "varchar(40)", sqlServer ? "datetime2" : "timestamp"),
                "INSERT INTO visits VALUES (1, %s'a漢😀', 'ada@example.com', 9007199254740993, '2024-03-10 02:30:00')"
                        .formatted(sqlServer ? "N" : ""),
                "INSERT INTO visits VALUES (2, 'a?', 'bob@example.com', 9007199254740992, '2024-03-10 04:30:00')");
    }

    @Test
    void anOffsetNamesAnInstant() {
        assertThat(found("seen = :value", TIMESTAMP, "2024-03-10T04:30:00+02:00"))
                .containsExactly(1L);
        assertThat(found("seen < :value", TIMESTAMP, "2024-03-10T03:00:00Z")).containsExactly(1L);
    }

    @Test
    void largeNumbersKeepEveryDigit() {
        assertThat(found("big = :value", NUMBER, "9007199254740993")).containsExactly(1L);
        assertThat(found("big < :value", INTEGER, "18446744073709551615")).containsExactly(1L, 2L);
    }

    @Test
    void aStringIsTextWhereNothingElseGivesItAType() {
        assertThat(found("label = :value", STRING, "a漢😀")).containsExactly(1L);
        assertThat(found("(:value IS NULL OR label = concat('a', :value))", STRING, "?"))
                .containsExactly(2L);
    }

    @Test
    void anIntegerIsAsNarrowOrAsWideAsItsPlaceNeeds() {
        assertThat(found("substring(label, :value, :value) = 'a'", INTEGER, 1)).containsExactly(1L, 2L);
        assertThat(found(":value * 1000 > id", INTEGER, 1_700_000_000)).containsExactly(1L, 2L);
    }

    @Test
    void aBooleanMayComeAsADigit() {
        String truth = server.engine() == Engine.SQLSERVER ? "1" : "true";

        assertThat(found("id = 1 AND :value = " + truth, BOOLEAN, 1)).containsExactly(1L);
    }

    @Test
    void halfACharacterIsNotTakenForAQuestionMark() {
        assertThatThrownBy(() -> found("label = :value", STRING, "a\ud83d")).hasMessageContaining("parameter value");
    }

    @Test
    void anErrorThatNoTypingMendsIsReported() {
        assertThatThrownBy(() -> found("missing(:value) = 1", INTEGER, 1)).hasMessageContaining("missing");
    }

    private List<Object> found(String condition, SavedQuery.Type type, Object value) {
        SavedQuery query = new SavedQuery(
                "find",
                "",
                "SELECT id, email FROM visits WHERE " + condition + " ORDER BY id",
                List.of(new SavedQuery.Parameter("value", type, null)));
        Grants grants = new Grants(false, null, null, List.of(query));
        // The engine's messages may be withheld on account of a mask, and PostgreSQL's are acted on. Elsewhere the
        // catalog that a mask needs would only cost time.
        Policy policy = server == TestServer.POSTGRES
                ? Policy.DEFAULT
                : Policy.builder().mask(Policy.Mask.OFF).build();
        try (Porthole porthole =
                database.porthole(Login.READER, database.environment("db", Login.READER, policy, grants))) {
            return porthole.savedQuery("db", "find", Map.of("value", value)).rows().stream()
                    .map(row -> row.get(0))
                    .toList();
        }
    }
}
