package dev.porthole.sqlguard.internal.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.Engine;
import dev.porthole.core.ExportRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.answer.QueryAnswer;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.core.env.SavedQuery;
import dev.porthole.core.env.SavedQuery.Parameter;
import dev.porthole.sqlguard.testing.OnEveryServer;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The two other ways to read, on every engine and as a login that can only {@code SELECT}. */
class SavedQueryAndExportTest extends OnEveryServer {
    private static final String NOTE = "x' OR 1=1 -- \\";

    private static final SavedQuery FIND = new SavedQuery(
            "find",
            "",
            "SELECT id, email FROM sales WHERE id >= :id AND total > :total AND paid = :paid AND sold_on = :day"
                    + " AND sold_at < :before AND note = :note AND note <> ':id'",
            List.of(
                    new Parameter("id", SavedQuery.Type.INTEGER, null),
                    new Parameter("total", SavedQuery.Type.NUMBER, null),
                    new Parameter("paid", SavedQuery.Type.BOOLEAN, null),
                    new Parameter("day", SavedQuery.Type.DATE, null),
                    new Parameter("before", SavedQuery.Type.TIMESTAMP, null),
                    new Parameter("note", SavedQuery.Type.STRING, null)));

    private static final Map<String, Object> ARGUMENTS = Map.of(
            "id", "1", "total", 9.5, "paid", true, "day", "2024-03-10", "before", "2024-03-10T02:31:00", "note", NOTE);

    private Porthole porthole;

    @Override
    protected void createFixture(TestServer on) {
        boolean sqlServer = on == TestServer.SQLSERVER;
        String row = "(%d, 'ada@example.com', 9.75, " + (sqlServer ? "1" : "true")
                + ", '2024-03-10', '2024-03-10 02:30:00', '%s')";
        database.run(
                "CREATE TABLE sales (id int, email varchar(40), total decimal(9, 2), paid %s, sold_on date, sold_at %s, note varchar(40))"
                        .formatted(sqlServer ? "bit" : "boolean", sqlServer ? "datetime2" : "timestamp"),
                "INSERT INTO sales VALUES "
                        + row.formatted(1, NOTE.replace("'", "''") + (on.engine() == Engine.MYSQL ? "\\" : "")) + ", "
                        + row.formatted(2, "=1+1"),
                "CREATE TABLE digits (d int)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
        List<SavedQuery> queries = List.of(FIND, new SavedQuery("wipe", "", "DELETE FROM sales", List.of()));
        porthole = database.porthole(
                Login.READER,
                database.environment("db", Login.READER, Policy.DEFAULT, new Grants(false, null, null, queries)));
    }

    @Test
    void aSavedQueryBindsEachTypeAndIsMasked() {
        QueryAnswer answer = porthole.savedQuery("db", "find", ARGUMENTS);

        assertThat(answer.rows())
                .singleElement()
                .satisfies(row -> assertThat(row.get(0)).isEqualTo(1L));
        assertThat(answer.toJson()).doesNotContain("ada@");
    }

    @Test
    void aWrongArgumentIsNamed() {
        Map.of(
                        "id",
                        "1.5",
                        "total",
                        "1e999999999",
                        "paid",
                        "maybe",
                        "day",
                        "10/03/2024",
                        "before",
                        "noon",
                        "other",
                        "x")
                .forEach((name, value) -> {
                    Map<String, Object> arguments = new HashMap<>(ARGUMENTS);
                    arguments.put(name, value);
                    assertThatThrownBy(() -> porthole.savedQuery("db", "find", arguments))
                            .hasMessageContaining("parameter " + name);
                });
        assertThatThrownBy(() -> porthole.savedQuery("db", "find", Map.of())).hasMessageContaining("is missing");
    }

    @Test
    void bothGoThroughTheGuard() {
        assertThatThrownBy(() -> porthole.savedQuery("db", "wipe", Map.of()))
                .hasMessageStartingWith("DELETE at line 1");
        assertThatThrownBy(() -> export("DELETE FROM sales", ExportRequest.Layout.CSV))
                .hasMessageStartingWith("DELETE at");
    }

    @Test
    void anExportHasNoRowCap() {
        String csv = export(
                "SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d AS n FROM digits a, digits b, digits c, digits e ORDER BY 1",
                ExportRequest.Layout.CSV);

        assertThat(csv)
                .isEqualTo(IntStream.range(0, 10_000).mapToObj(n -> n + "\r\n").collect(joining("", "n\r\n", "")));
    }

    @Test
    void anExportIsMaskedAndAFormulaStaysText() {
        assertThat(export("SELECT email, note FROM sales WHERE id = 2", ExportRequest.Layout.CSV))
                .matches("email,note\r\n<email:\\w+>,\"'=1\\+1\"\r\n");
    }

    @Test
    void jsonLinesLoseNoColumnToARepeatedName() {
        assertThat(export("SELECT id, total AS id, note AS id_2 FROM sales WHERE id = 2", ExportRequest.Layout.JSONL))
                .isEqualTo("{\"id\":2,\"id_3\":9.75,\"id_2\":\"=1+1\"}\n");
    }

    private String export(String sql, ExportRequest.Layout layout) {
        StringBuilder out = new StringBuilder();
        porthole.export(new ExportRequest("db", sql, null, layout), out);
        return out.toString();
    }
}
