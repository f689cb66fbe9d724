package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Endpoint;
import dev.porthole.core.env.Policy;
import dev.porthole.core.internal.mask.Pseudonyms;
import dev.porthole.core.spi.Call;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.guard.Token;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.lineage.syntax.ParsedQuery;
import dev.porthole.sqlguard.internal.lineage.syntax.ParserCopy;
import dev.porthole.sqlguard.internal.lineage.syntax.QualifiedName;
import dev.porthole.sqlguard.internal.lineage.syntax.Untraceable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds a statement to the allow-list, and traces its outputs for the masks. */
public final class Gate {
    private final Memory<Facts.Key, List<Relation>> relations = new Memory<>(2_000);
    private final Memory<Question, Leave> decisions = new Memory<>(256);

    /** All that a decision depends on, besides the catalog. */
    private record Question(
            ParserCopy copy, Endpoint endpoint, @Nullable String database, Policy policy) {}

    /** The tables that a statement reads, as written; empty when they cannot be proven. */
    public static Optional<List<String>> tablesOf(CheckedSql sql) {
        if (!sql.isQuery()) {
            QualifiedName table = Report.of(sql).table();
            return Report.mayReadTables(sql)
                    ? Optional.empty()
                    : Optional.of(table == null ? List.of() : List.of(table.toString()));
        }
        try {
            ParserCopy copy = ParserCopy.of(sql.engine(), sql.tokens(), List.of());
            return Optional.of(copy.namesNothing() ? List.of() : Decision.tablesOf(Definitions.parse(copy)));
        } catch (Untraceable untraceable) {
            return Optional.empty();
        }
    }

    /** Clears a statement by the catalog as it is now, or throws {@code not_allowed}. There is nothing to recheck. */
    public Clearance clear(Session session, CheckedSql sql, List<@Nullable Object> parameters) throws SQLException {
        return decide(session, sql, parameters, true).withRecheck(Optional.empty());
    }

    /** As {@link #clear}, but a leave may rest on remembered facts, to save a round trip. A refusal never does. */
    public Clearance clearFromMemory(Session session, CheckedSql sql, List<@Nullable Object> parameters)
            throws SQLException {
        return decide(session, sql, parameters, false);
    }

    /** What follows a script that {@code execute} is about to run in this session. */
    public ScriptTracer tracerFor(Session session) {
        return new ScriptTracer(session);
    }

    private Leave decide(Session session, CheckedSql sql, List<@Nullable Object> parameters, boolean fresh)
            throws SQLException {
        Call call = session.call();
        if (!call.policy().masks() && !AllowList.applies(call)) {
            return unrestricted(session, sql, fresh);
        }
        if (call.policy().masks()) {
            refusePseudonyms(sql, parameters);
        }
        try {
            if (!sql.isQuery()) {
                Report.of(sql).check(sql, new Facts(session, relations, true));
                return Leave.unmasked(tablesOf(sql).orElse(List.of()));
            }
            return decideOnQuery(session, sql, parameters, fresh);
        } catch (Facts.LookupFailed failure) {
            throw failure.error();
        }
    }

    /** With nothing to hide, the catalog is asked only about the functions that the statement itself calls. */
    private Leave unrestricted(Session session, CheckedSql sql, boolean fresh) throws SQLException {
        if (!sql.isQuery()) {
            return Leave.unmasked(tablesOf(sql).orElse(List.of()));
        }
        try {
            ParserCopy copy = ParserCopy.of(sql.engine(), sql.tokens(), List.of());
            if (copy.namesNothing()) {
                return Leave.unmasked(List.of());
            }
            ParsedQuery parsed = Definitions.parse(copy);
            boolean calls =
                    !parsed.functions().isEmpty() || !parsed.tableFunctions().isEmpty();
            if (calls && session.engine().relations().letsFunctionsKeepState()) {
                Facts facts = new Facts(session, relations, fresh);
                facts.loadFunctions(parsed.functions(), false);
                facts.loadFunctions(parsed.tableFunctions(), true);
                discardAfterUserFunction(session, facts);
            }
            return Leave.unmasked(Decision.tablesOf(parsed));
        } catch (Untraceable untraceable) {
            return Leave.unmasked(List.of());
        } catch (Facts.LookupFailed failure) {
            throw failure.error();
        }
    }

    /** Such a decision is never kept, so this is reached each time. */
    private static void discardAfterUserFunction(Session session, Facts facts) {
        if (facts.lookup().letsFunctionsKeepState() && facts.metUserFunction()) {
            session.discardAfterUse();
        }
    }

    private Leave decideOnQuery(Session session, CheckedSql sql, List<@Nullable Object> parameters, boolean fresh) {
        Call call = session.call();
        Question question = question(call, sql, parameters);
        if (question != null && question.copy().namesNothing()) {
            return Leave.unmasked(List.of());
        }
        if (question != null) {
            Leave known = fresh ? null : decisions.get(question);
            if (known != null) {
                return known;
            }
            decisions.set(question, null);
        }
        Facts facts = new Facts(session, relations, fresh);
        Decision decision = new Decision(facts, sql);
        try {
            Leave leave = decision.onQuery(
                            () -> Definitions.parse(ParserCopy.of(sql.engine(), sql.tokens(), parameters)))
                    .withRecheck(facts.recheck());
            if (question != null && decision.isLasting()) {
                decisions.set(question, leave);
            }
            discardAfterUserFunction(session, facts);
            return leave;
        } catch (PortholeException refusal) {
            if (!facts.recalled()) {
                throw refusal;
            }
            return decideOnQuery(session, sql, parameters, true);
        }
    }

    /** Null for a statement whose decision is not kept. */
    private static @Nullable Question question(Call call, CheckedSql sql, List<@Nullable Object> parameters) {
        try {
            ParserCopy copy = ParserCopy.of(sql.engine(), sql.tokens(), parameters);
            return copy.isSmall() ? new Question(copy, call.endpoint(), call.database(), call.policy()) : null;
        } catch (Untraceable untraceable) {
            return null;
        }
    }

    private static void refusePseudonyms(CheckedSql sql, List<@Nullable Object> parameters) {
        boolean found = false;
        for (Token token : sql.tokens()) {
            // SQLite takes a text in double quotes for a string if it names nothing.
            boolean text = token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED_NAME;
            found |= text && Pseudonyms.appearsIn(token.value());
        }
        for (Object parameter : parameters) {
            found |= parameter instanceof String text && Pseudonyms.appearsIn(text);
        }
        if (found) {
            throw PortholeException.notAllowed(
                    "The query uses a pseudonym as a value. The database does not hold it, so it would match nothing.",
                    "Find the row by its key instead, or join on the masked column itself.");
        }
    }
}
