package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.guard.Token;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.lineage.ScriptLookup.Trigger;
import dev.porthole.sqlguard.internal.lineage.syntax.Batch;
import dev.porthole.sqlguard.internal.lineage.syntax.Span;
import dev.porthole.sqlguard.internal.lineage.syntax.Untraceable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows one script step by step, for the masks on its rows and its errors. What it learns is of a transaction that may
 * never be committed, so it shares nothing with other calls.
 */
public final class ScriptTracer {
    private static final int MOST_REMEMBERED_SHAPES = 200;
    private static final int LONGEST_REMEMBERED_SHAPE = 1_000;
    private static final Risk ANY_MESSAGE = new Risk(true, Set.of());
    private static final Risk NO_MESSAGE = new Risk(false, Set.of());
    private static final Leave UNEXPECTED = Leave.maskedWhole(List.of(), List.of(), true);

    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "TABLE", "VALUES");
    private static final Set<String> CHANGES_OF_ROWS = Set.of("INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE", "COPY");
    private static final Set<String> MODULES = Set.of("VIEW", "FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "EVENT");

    /** Statements that touch no stored row, unless they hold one of {@link #ROW_WORDS}. */
    private static final Vocabulary ROWLESS = new Vocabulary("""
            create drop grant revoke deny comment use set reset begin start commit end rollback savepoint release lock
            unlock pragma print vacuum show""");

    private static final Set<String> ROW_WORDS =
            Set.of("AS", "INDEX", "INSERT", "UPDATE", "DELETE", "MERGE", "ALTER", "CALL", "EXEC", "EXECUTE");

    private final Session session;
    private final Engine engine;
    private final ScriptLookup lookup;
    private final Definitions definitions;

    /** MySQL's user variables that may hold a masked value, in lower case. */
    private final Set<String> carriers = new HashSet<>();

    /** These two hold for as long as the script only changes rows, which keeps a long load from asking at each line. */
    private final Map<List<String>, Risk> verdictsByShape = new HashMap<>();

    private @Nullable List<Trigger> triggers;

    /**
     * The terms for one step.
     *
     * @param mayQuoteSensitive whether an error that the step has just failed with could quote a masked value
     */
    public record Terms(Clearance rows, Predicate<SQLException> mayQuoteSensitive) {}

    /** Whether a statement's messages may quote a masked value. Those that its code holds word for word do not. */
    private record Risk(boolean present, Set<String> fixedTexts) {
        boolean covers(String message) {
            return present && !fixedTexts.contains(message);
        }
    }

    ScriptTracer(Session session) {
        this.session = session;
        this.engine = session.call().engine();
        this.lookup = session.engine().relations().inScripts();
        this.definitions = new Definitions(engine);
    }

    /**
     * The terms for the step that is about to run.
     *
     * @param command its leading words, such as {@code CREATE TABLE}
     */
    public Terms next(String sql, String command, boolean mayReturnRows) throws SQLException {
        if (!session.call().policy().masks()) {
            return new Terms(Leave.unmasked(List.of()), error -> false);
        }
        Optional<Span> code = definitions.abridged(sql).flatMap(tokens -> code(new Span(tokens)));
        if (code.isEmpty() || (mayReturnRows && !lookup.lexesAsAssumed(session, sql))) {
            forget();
            return terms(ScriptRows.maskedWhole("its quotes can be read in two ways"), () -> ANY_MESSAGE);
        }
        Span step = code.get();
        try {
            return isModule(step, command) ? terms(UNEXPECTED, () -> NO_MESSAGE) : trace(step, mayReturnRows);
        } catch (Facts.LookupFailed failure) {
            throw failure.error();
        } finally {
            if (!CHANGES_OF_ROWS.contains(command)) {
                forget();
            }
        }
    }

    private Terms trace(Span step, boolean mayReturnRows) {
        Sources sources = newSources();
        // Only SQL Server's triggers can return rows.
        Supplier<Reach> reach =
                () -> new Reach(step, sources, lookup, engine == Engine.SQLSERVER ? this::triggers : List::of);
        ScriptRows tracer = new ScriptRows(sources, reach);
        if (engine == Engine.MYSQL && usesCarrier(step, tracer, reach)) {
            return terms(ScriptRows.maskedWhole("it uses a variable that may hold one"), () -> ANY_MESSAGE);
        }
        Clearance rows = mayReturnRows ? tracer.of(step) : UNEXPECTED;
        boolean onlyReads = QUERIES.contains(step.keyword(0))
                && !step.has(Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "EXEC", "EXECUTE", "ALTER", "CREATE"))
                && !sources.facts().metUserFunction();
        if (mayReturnRows && onlyReads) {
            return new Terms(rows, error -> rows.mayTouchSensitive() || sources.touchedSensitive());
        }
        if (runsDeferredTriggers(step)) {
            return terms(rows, () -> ANY_MESSAGE);
        }
        if (touchesNoRows(step)) {
            return terms(rows, () -> NO_MESSAGE);
        }
        if (lookup.outlivesErrors()) {
            return terms(rows, () -> riskAfterError(step, sources));
        }
        List<String> shape = shape(step);
        Risk risk = verdictsByShape.get(shape);
        Risk known = risk == null ? risk(step, sources) : risk;
        if (verdictsByShape.size() < MOST_REMEMBERED_SHAPES && shape.size() <= LONGEST_REMEMBERED_SHAPE) {
            verdictsByShape.put(shape, known);
        }
        return terms(rows, () -> known);
    }

    private Terms terms(Clearance rows, Supplier<Risk> risk) {
        return new Terms(
                rows,
                error -> !lookup.quotesOnlyNames(error)
                        && risk.get()
                                .covers(session.engine().errors().read(error).message()));
    }

    private Risk risk(Span step, Sources sources) {
        try {
            Reach reach = new Reach(step, sources, lookup, this::triggers);
            if (!reach.mayQuoteSensitive()) {
                return NO_MESSAGE;
            }
            Set<String> fixed = new HashSet<>(
                    reach.tokens(Token.Kind.STRING).map(Token::value).toList());
            return new Risk(true, fixed);
        } catch (Untraceable tooMuch) {
            return ANY_MESSAGE;
        }
    }

    private Risk riskAfterError(Span step, Sources sources) {
        try {
            session.engine().reading().recover(session.connection());
            return risk(step, sources);
        } catch (SQLException | Facts.LookupFailed | PortholeException sessionIsLost) {
            return ANY_MESSAGE;
        }
    }

    private boolean runsDeferredTriggers(Span step) {
        return engine == Engine.POSTGRES
                && (step.at(0).is("COMMIT")
                        || step.at(0).is("END")
                        || step.at(1).is("CONSTRAINTS"));
    }

    /** Notes the variables that a statement may fill with a masked value, and says whether it uses one that was. */
    private boolean usesCarrier(Span step, ScriptRows tracer, Supplier<Reach> reach) {
        Stream<Token> tokens = step.tokens().stream();
        if (step.has(Set.of("CALL"))) {
            try {
                tokens = reach.get().tokens(Token.Kind.VARIABLE);
            } catch (Untraceable tooMuch) {
                return true;
            }
        }
        List<String> variables = tokens.filter(token ->
                        token.kind() == Token.Kind.VARIABLE && !token.value().startsWith("@@"))
                .map(token -> token.value().replaceAll("['\"`]", "").toLowerCase(Locale.ROOT))
                .toList();
        boolean uses = variables.stream().anyMatch(carriers::contains);
        boolean assigns = Set.of("SET", "CALL").contains(step.keyword(0))
                || step.hasSymbol(":=")
                || (step.has(Set.of("INTO")) && !CHANGES_OF_ROWS.contains(step.keyword(0)));
        boolean reads = step.has(Set.of("SELECT", "CALL", "UPDATE")) || step.hasSymbol("(");
        if (assigns && !variables.isEmpty() && (uses || (reads && tracer.mayCopySensitive(step)))) {
            carriers.addAll(variables);
        }
        return uses;
    }

    /** What runs: in PostgreSQL's {@code DO}, the text of its string. Empty if that cannot be read. */
    private Optional<Span> code(Span step) {
        if (engine == Engine.POSTGRES && step.at(0).is("DO")) {
            boolean foreign = step.has(Set.of("LANGUAGE")) && !step.has(Set.of("PLPGSQL"));
            return step.tokens().stream()
                    .filter(token -> token.kind() == Token.Kind.STRING && !foreign)
                    .findFirst()
                    .flatMap(body -> definitions.abridged(body.value()))
                    .map(body -> new Span(
                            Stream.concat(Stream.of(step.at(0)), body.stream()).toList()));
        }
        return Optional.of(engine == Engine.SQLSERVER ? Batch.withExecute(step) : step);
    }

    private static boolean isModule(Span step, String command) {
        return command.contains(" ")
                && !command.startsWith("DROP")
                && MODULES.contains(command.substring(command.indexOf(' ') + 1))
                && !step.has(Set.of("MATERIALIZED"));
    }

    private static boolean touchesNoRows(Span step) {
        return ROWLESS.has(step.keyword(0))
                && !step.has(Set.of("SELECT"))
                && !step.hasOutermost(ROW_WORDS)
                && !(step.at(0).is("SET") && step.hasSymbol("("));
    }

    /** All that a verdict on errors depends on, however many rows of values the statement has. */
    private static List<String> shape(Span step) {
        Set<String> seen = new HashSet<>();
        boolean inserts = step.at(0).is("INSERT") && !step.has(Set.of("SELECT", "UPDATE"));
        return step.tokens().stream()
                .filter(token -> token.kind() != Token.Kind.STRING && token.kind() != Token.Kind.NUMBER)
                .map(token -> token.kind() + " " + token.value())
                .filter(token -> !inserts || seen.add(token))
                .toList();
    }

    private Sources newSources() {
        return new Sources(Facts.ofScript(session, lookup.relations()));
    }

    private List<Trigger> triggers() {
        try {
            List<Trigger> known = triggers == null ? lookup.triggers(session) : triggers;
            triggers = known;
            return known;
        } catch (SQLException error) {
            throw new Facts.LookupFailed(error);
        }
    }

    private void forget() {
        verdictsByShape.clear();
        triggers = null;
    }
}
