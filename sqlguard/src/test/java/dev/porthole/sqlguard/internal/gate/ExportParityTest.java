package dev.porthole.sqlguard.internal.gate;

import dev.porthole.core.Engine;
import dev.porthole.core.ExportRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.PortholeException;
import dev.porthole.core.QueryRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Csv;
import dev.porthole.core.answer.QueryAnswer;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An export takes another path to its rows than a query, and must end up with the same values, masks and refusals. */
class ExportParityTest {
    private static final String EVERYWHERE = """
            SELECT * FROM people ORDER BY id; -- done
            /* first */ SELECT id, ssn AS id, upper(ssn), note, NULL, '' FROM people ORDER BY 1 /* last */ ;
            WITH p AS (SELECT id, salary FROM people) SELECT * FROM p ORDER BY id
            SELECT * FROM safe_people WHERE id = 0
            SELECT * FROM safe_people ORDER BY id
            SELECT id FROM people WHERE ssn LIKE '1%'
            SELECT missing FROM people
            SELECT * FROM missing
            SELECT 1) TO STDOUT --
            DELETE FROM people
            """;

    private static String own(Engine engine) {
        return switch (engine) {
            case POSTGRES -> """
                    TABLE people ORDER BY id;
                    VALUES (1, 'a'), (2, NULL)
                    (SELECT 1) UNION ALL (SELECT 2) ORDER BY 1
                    SHOW TimeZone
                    SELECT FROM people
                    SELECT
                    SELECT p, to_jsonb(p) ? 'ssn' FROM people p ORDER BY id
                    SELECT (ssn || 'x')::int FROM people
                    SELECT 1 / (id - 2) FROM people
                    SELECT 'x'::int
                    SELECT 1 + FROM people
                    SELECT E'a\\tb\\nc\\rd\\\\e\\b\\f\\013', '\\N', '\\.', 'é😀', $$;$$, 'a'::char(3), 'n'::name, 'c'::"char"
                    SELECT true, -32768::int4, 9007199254740993, 1.50, 1e30, 'NaN'::numeric, 0.1::real, '-Infinity'::float8
                    SELECT '\\x005c78ff'::bytea, ''::bytea, ARRAY['\\x5c'::bytea], '\\x5c'::bytea::text, B'101', 12.5::money
                    SELECT date '2024-03-10', time '24:00', timetz '02:30+02', timestamp '2024-03-10 02:30:00.12'
                    SELECT timestamptz '2024-03-10 02:30+01', 'infinity'::timestamp, timestamp '0044-03-15 BC', interval '1 day'
                    SELECT ARRAY['a b', NULL], ROW(1, 'a\\b'), '{"a": "\\n"}'::json, '<a/>'::xml, int4range(1, 3), '::1'::inet
                    SELECT 1::information_schema.cardinal_number, 1::oid, point(1, 2), 'a:1'::tsvector, ''::void
                    """;
            case MYSQL -> """
                    SHOW COLUMNS FROM people
                    DESCRIBE safe_people;
                    SHOW TABLES
                    SHOW PROCESSLIST
                    TABLE people
                    VALUES (1, 'a')
                    VALUES ROW(1, 'a')
                    (SELECT 1) UNION ALL (SELECT 2) # both
                    SELECT x'005c', 1.50, 1e30, 18446744073709551615, b'101', TIMESTAMP '2024-03-10 02:30:00.12', TIME '-30:00:00'
                    """;
            case SQLSERVER -> """
                    ;WITH p AS (SELECT TOP 1 ssn FROM people ORDER BY id) SELECT * FROM p
                    SELECT id, ssn FROM people ORDER BY id FOR JSON PATH
                    SELECT CAST(ssn + 'x' AS int) FROM people
                    SELECT 0x005c, CAST(1 AS bit), $12.5, CAST('2024-03-10 02:30:00.12 +02:00' AS datetimeoffset), N'é'
                    """;
            case SQLITE -> """
                    VALUES (1, 'a'), (2.5, x'005c')
                    SELECT * FROM pragma_table_info('people')
                    SELECT json_extract('{}', ssn) FROM people
                    """;
        };
    }

    @ParameterizedTest
    @EnumSource
    void anExportHoldsWhatAQueryAnswers(TestServer server) {
        SoftAssertions softly = new SoftAssertions();
        try (TestDatabase database = server.newDatabase()) {
            if (server == TestServer.POSTGRES) {
                database.run("ALTER DATABASE " + database.name() + " SET bytea_output = escape");
            }
            database.run(
                    "CREATE TABLE people (id int, ssn varchar(11), salary int, note varchar(40))",
                    "INSERT INTO people VALUES (1, '123456789', 98765, 'ask ada@example.com'), (2, NULL, NULL, '=1')",
                    "CREATE VIEW safe_people AS SELECT id, salary AS pay FROM people");
            List<Policy> policies = List.of(
                    Policy.builder().maskColumns("people.salary").build(),
                    Policy.builder().allow("safe_*").build(),
                    Policy.builder()
                            .deny("safe_*")
                            .maskColumns("salary")
                            .mask(Policy.Mask.OUTPUT)
                            .build());
            // Each policy has sessions of its own, which on Babelfish take seconds to read the catalog.
            for (Policy policy : server == TestServer.SQLSERVER ? policies.subList(2, 3) : policies) {
                Porthole porthole = database.porthole(Login.READER, policy);
                (EVERYWHERE + own(server.engine()))
                        .lines()
                        .forEach(sql -> softly.assertThat(outcome(() -> exported(porthole, sql)))
                                .as(sql)
                                .isEqualTo(outcome(() -> answered(porthole, sql))));
            }
        }
        softly.assertAll();
    }

    private static String exported(Porthole porthole, String sql) {
        StringBuilder csv = new StringBuilder();
        Answer report = porthole.export(new ExportRequest(TestDatabase.ENV, sql, null, ExportRequest.Layout.CSV), csv);
        return csv.append(report.fields().get("masked")).toString();
    }

    private static String answered(Porthole porthole, String sql) {
        QueryAnswer answer = porthole.query(QueryRequest.of(TestDatabase.ENV, sql));
        StringBuilder csv = new StringBuilder();
        Csv.appendRow(csv, answer.columns());
        answer.rows().forEach(row -> Csv.appendRow(csv, row.toArray()));
        return csv.append(answer.fields().get("masked")).toString();
    }

    private static String outcome(Supplier<String> call) {
        try {
            return call.get();
        } catch (PortholeException failure) {
            return failure.code() + ": " + failure.getMessage();
        }
    }
}
