package dev.porthole.sqlguard.internal.engine.sqlserver;

import static dev.porthole.sqlguard.internal.engine.sqlserver.SqlServerEngine.QUOTING;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Cells;
import dev.porthole.core.spi.Plan;
import dev.porthole.sqlguard.internal.diagnose.HealthSurvey;
import dev.porthole.sqlguard.internal.diagnose.Inspector;
import dev.porthole.sqlguard.internal.diagnose.PlanTexts;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.guard.Guard;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.sql.Token;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

final class SqlServerInspector implements Inspector {

    @Override
    public Plan plan(Session session, CheckedSql sql, List<@Nullable Object> parameters) throws SQLException {
        String query = parameters.isEmpty() ? sql.text() : withValues(sql, parameters);
        // Babelfish accepts SHOWPLAN_XML, ignores it, and runs the statement.
        if (isBabelfish(session)) {
            return BabelfishPlans.read(session, show(session, "BABELFISH_SHOWPLAN_ALL", BabelfishPlans::isOne, query));
        }
        return Showplans.read(show(session, "SHOWPLAN_XML", Showplans::isOne, query));
    }

    @Override
    public void survey(HealthSurvey survey) throws SQLException {
        if (isBabelfish(survey.session())) {
            BabelfishHealth.survey(survey);
        } else {
            SqlServerHealth.survey(survey);
        }
    }

    private static boolean isBabelfish(Session session) throws SQLException {
        return session.first("SELECT CAST(SERVERPROPERTY('Babelfish') AS int)", row -> row.getInt(1) == 1);
    }

    /** The query is sent only once a harmless one has come back as a plan. */
    private static List<String> show(Session session, String option, Predicate<List<String>> isPlan, String query)
            throws SQLException {
        boolean isRestored = false;
        try {
            session.run("SET " + option + " ON");
            if (!isPlan.test(PlanTexts.fetch(session, "SELECT 1", List.of()))) {
                throw new PortholeException(
                        ErrorCode.SQL_ERROR,
                        "This server ignores SET " + option + ", so the query was not sent.",
                        "It cannot explain queries.");
            }
            List<String> plan = PlanTexts.fetch(session, query, List.of());
            session.run("SET " + option + " OFF");
            isRestored = true;
            return plan;
        } finally {
            if (!isRestored) {
                session.discard();
            }
        }
    }

    /** A statement with parameters is a procedure call, of which a showplan shows only the call. */
    private static String withValues(CheckedSql sql, List<@Nullable Object> parameters) {
        List<Token> marks =
                sql.tokens().stream().filter(token -> token.isSymbol("?")).toList();
        if (marks.size() != parameters.size()) {
            throw PortholeException.invalid(
                    "The query has " + marks.size() + " ? marks and " + parameters.size() + " parameters.",
                    "Give one parameter for each mark.");
        }
        StringBuilder text = new StringBuilder();
        int copied = sql.start();
        for (int i = 0; i < marks.size(); i++) {
            text.append(sql.source(), copied, marks.get(i).start())
                    .append('(')
                    .append(literal(parameters.get(i)))
                    .append(')');
            copied = marks.get(i).end();
        }
        return Guard.check(
                        new SqlServerDialect(),
                        text.append(sql.source(), copied, sql.end()).toString())
                .text();
    }

    private static String literal(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Number) {
            return Cells.text(value);
        }
        String text = value instanceof LocalDateTime moment
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment)
                : value.toString();
        return QUOTING.string(text);
    }
}
