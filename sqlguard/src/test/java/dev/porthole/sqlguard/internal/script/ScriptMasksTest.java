package dev.porthole.sqlguard.internal.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.Engine;
import dev.porthole.core.ExecuteRequest;
import dev.porthole.core.Porthole;
import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Format;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.Corpus;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code execute} masks, and what it leaves alone. The cases are in {@code scripts.txt}. */
@ParameterizedClass
@EnumSource(TestServer.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ScriptMasksTest {
    private static final String[] SECRETS = {"123456789", "98765"};

    private record Case(Corpus.Case line, String script, String outcome) {
        boolean fails() {
            return outcome.startsWith("! ");
        }
    }

    @Parameter
    TestServer server;

    private TestDatabase database;
    private TestDatabase elsewhere;
    private String other;
    private Porthole porthole;

    @BeforeParameterizedClassInvocation
    void createDatabase(TestServer on) {
        database = on.newDatabase();
        database.run(
                "CREATE TABLE people (id int PRIMARY KEY, name varchar(40), ssn varchar(11), salary int, team int)",
                "CREATE UNIQUE INDEX one_a_team ON people (team, ssn)",
                "INSERT INTO people VALUES (1, 'Ada', '123456789', 98765, 1), (2, 'Bob', '123456789', 98765, 2)",
                "CREATE VIEW staff AS SELECT id, ssn AS n FROM people",
                "CREATE TABLE notes (id int PRIMARY KEY, body varchar(40))",
                "INSERT INTO notes VALUES (1, 'hello')",
                "CREATE TABLE guarded (id int)",
                "INSERT INTO guarded VALUES (1)");
        database.run(ownObjects(on.engine()));
        createOtherNotes(on);
        Policy policy = Policy.builder()
                .maskColumns("people.salary", other + ".notes.body", other + ".dbo.notes.body")
                .build();
        porthole = database.porthole(
                Login.OWNER,
                database.environment(TestDatabase.ENV, Login.OWNER, policy, new Grants(true, null, null, List.of())));
    }

    private static String[] ownObjects(Engine engine) {
        String objects = switch (engine) {
            case SQLSERVER -> """
                    CREATE PROCEDURE read_ssn AS SELECT ssn AS n FROM people
                    CREATE PROCEDURE read_notes AS SELECT id, body FROM notes
                    SELECT id, ssn INTO watched FROM people
                    CREATE TRIGGER echo ON watched AFTER UPDATE AS SELECT ssn AS n FROM inserted
                    CREATE PROCEDURE touch_watched AS UPDATE watched SET id = id
                    CREATE TRIGGER refuse ON guarded AFTER INSERT, DELETE AS BEGIN DECLARE @m varchar(11); \
                    SELECT @m = ssn FROM people; THROW 50000, @m, 1; END""";
            case POSTGRES -> """
                    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN \
                    RAISE unique_violation USING MESSAGE = (SELECT max(ssn) FROM people); END $$
                    CREATE TRIGGER refuse BEFORE INSERT OR DELETE ON guarded EXECUTE FUNCTION refuse()""";
            case MYSQL -> """
                    CREATE PROCEDURE read_ssn() SELECT ssn AS n FROM people
                    CREATE PROCEDURE read_notes() SELECT id, body FROM notes
                    CREATE PROCEDURE find_ssn(OUT n text) SELECT max(ssn) INTO n FROM people
                    CREATE PROCEDURE refuse() BEGIN DECLARE m text DEFAULT (SELECT max(ssn) FROM people); \
                    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = m; END
                    CREATE PROCEDURE list_and_refuse() BEGIN SELECT * FROM notes; CALL refuse(); END
                    CREATE TRIGGER no_insert BEFORE INSERT ON guarded FOR EACH ROW CALL refuse()
                    CREATE TRIGGER no_delete BEFORE DELETE ON guarded FOR EACH ROW CALL refuse()
                    CREATE TABLE staff_numbers AS SELECT ssn FROM people
                    CREATE TABLE codes AS SELECT concat('x', ssn) AS ssn FROM people
                    CREATE TABLE numbers (n int)""";
            case SQLITE -> """
                    CREATE TRIGGER no_insert BEFORE INSERT ON guarded BEGIN SELECT RAISE(ABORT, ssn) FROM people; END
                    CREATE TRIGGER no_delete BEFORE DELETE ON guarded BEGIN SELECT RAISE(ABORT, ssn) FROM people; END""";
        };
        return objects.lines().toArray(String[]::new);
    }

    private void createOtherNotes(TestServer on) {
        other = "other";
        if (on == TestServer.POSTGRES) {
            database.run("CREATE SCHEMA other", "CREATE TABLE other.notes AS SELECT 1 AS id, '98765' AS body");
        } else if (on != TestServer.SQLITE) {
            elsewhere = on.newDatabase();
            other = elsewhere.name();
            elsewhere.run("CREATE TABLE notes (id int, body varchar(9))", "INSERT INTO notes VALUES (1, '98765')");
        }
    }

    @AfterParameterizedClassInvocation
    void dropDatabases() {
        Stream.of(database, elsewhere).filter(each -> each != null).forEach(TestDatabase::close);
        database = null;
        elsewhere = null;
    }

    @TestFactory
    Stream<DynamicTest> eachScriptShowsItsHarmlessColumnsAndNoMaskedValue() {
        List<Case> cases = cases().filter(each -> !each.fails()).toList();
        // A new session on Babelfish takes over a second to read its catalog, so there the cases share one.
        List<List<Answer>> shared =
                server == TestServer.SQLSERVER && !cases.isEmpty() ? runInOneSession(cases) : List.of();
        return cases.stream()
                .map(each -> each.line().test(line -> {
                    List<Answer> results = results(
                            shared.isEmpty() ? statements(run(each.script())) : shared.get(cases.indexOf(each)));
                    assertThat(results.stream().map(ScriptMasksTest::letters).collect(joining(" ")))
                            .isEqualTo(each.outcome());
                    results.forEach(result -> assertThat(result.toJson()).doesNotContain(SECRETS));
                }));
    }

    @TestFactory
    Stream<DynamicTest> anErrorIsWithheldIfItCouldQuoteAMaskedValue() {
        return cases().filter(Case::fails)
                .map(each -> each.line()
                        .test(line -> assertThat(
                                        catchThrowable(() -> run(each.script())).getMessage())
                                .containsIgnoringCase(each.outcome().substring(2))
                                .doesNotContain(SECRETS)));
    }

    @Test
    void tracingLeavesTheLastRowCountAlone() {
        assumeTrue(server.engine() == Engine.MYSQL);

        Answer report = run("""
                UPDATE people SET name = 'x'; SELECT ROW_COUNT();
                UPDATE people SET name = 'y'; SELECT ROW_COUNT() INTO @n; SELECT @n;
                UPDATE people SET name = 'z'; UPDATE notes SET body = ROW_COUNT(); SELECT body + 0 = 2 FROM notes;
                UPDATE people SET name = 'v'; SELECT ROW_COUNT() + count(*) FROM notes;
                UPDATE people SET name = 'w'; SET @n = (SELECT ROW_COUNT() + count(*) FROM notes); SELECT @n""");

        assertThat(results(statements(report)).stream()
                        .map(result -> result.fields().get("rows").toString()))
                .containsExactly("[[2]]", "[[2]]", "[[1]]", "[[3]]", "[[3]]");
    }

    private Stream<Case> cases() {
        char letter = switch (server) {
            case SQLSERVER -> 't';
            case POSTGRES -> 'p';
            case MARIADB -> 'a';
            case MYSQL -> 'y';
            case SQLITE -> 'l';
        };
        return Corpus.cases(getClass(), "scripts.txt").mapMulti((line, cases) -> {
            String[] parts = line.text().split(" \\| ", -1);
            if (parts[0].indexOf(letter) >= 0) {
                cases.accept(new Case(line, parts[1].replace("{other}", other).replace("\\n", "\n"), parts[2]));
            }
        });
    }

    /** The statements of each case, which ends at a {@code PRINT}. Those that leave the database only read. */
    private List<List<Answer>> runInOneSession(List<Case> cases) {
        String script = cases.stream()
                .map(Case::script)
                .map(each -> each.contains("USE ")
                        ? each + "\nGO\nUSE " + database.name()
                        : "BEGIN TRANSACTION\nGO\n" + each + "\nGO\nROLLBACK; SET ROWCOUNT 0")
                .map(each -> each + "\nGO\nPRINT 'next'\nGO\n")
                .collect(joining());
        List<List<Answer>> reports = new ArrayList<>(List.of(new ArrayList<>()));
        Answer report = porthole.execute(new ExecuteRequest(TestDatabase.ENV, script, null, false, false, Format.JSON));
        for (Answer statement : statements(report)) {
            reports.get(reports.size() - 1).add(statement);
            if ("PRINT".equals(statement.fields().get("command"))) {
                reports.add(new ArrayList<>());
            }
        }
        return reports;
    }

    /** The scripts of which there is no dry run change nothing. */
    private Answer run(String script) {
        try {
            return porthole.execute(new ExecuteRequest(TestDatabase.ENV, script, null, true, true, Format.JSON));
        } catch (PortholeException failure) {
            if (!failure.getMessage().startsWith("A dry run could not be undone")) {
                throw failure;
            }
            return porthole.execute(new ExecuteRequest(TestDatabase.ENV, script, null, false, true, Format.JSON));
        }
    }

    private static List<Answer> statements(Answer report) {
        return answers(report, "statements").toList();
    }

    private static List<Answer> results(List<Answer> statements) {
        return statements.stream()
                .filter(statement -> statement.fields().containsKey("rows"))
                .flatMap(statement -> Stream.concat(Stream.of(statement), answers(statement, "moreResults")))
                .toList();
    }

    private static Stream<Answer> answers(Answer answer, String field) {
        return ((List<?>) answer.fields().getOrDefault(field, List.of()))
                .stream().map(Answer.class::cast);
    }

    private static String letters(Answer result) {
        List<?> firstRow = (List<?>) ((List<?>) result.fields().get("rows")).get(0);
        return firstRow.stream()
                .map(String::valueOf)
                .map(cell -> cell.equals("<masked>") ? "m" : cell.matches("<\\w+:\\p{XDigit}{12}>") ? "p" : "c")
                .collect(joining());
    }
}
