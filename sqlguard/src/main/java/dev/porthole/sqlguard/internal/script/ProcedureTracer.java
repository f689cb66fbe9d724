package dev.porthole.sqlguard.internal.script;

import static java.util.Objects.requireNonNull;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.internal.gate.AdmittedSql;
import dev.porthole.sqlguard.internal.gate.NamedProcedures;
import dev.porthole.sqlguard.internal.gate.QueriedTables;
import dev.porthole.sqlguard.internal.gate.TracedMasks;
import dev.porthole.sqlguard.internal.guard.CheckedBatch;
import dev.porthole.sqlguard.internal.guard.CheckedStatement;
import dev.porthole.sqlguard.internal.guard.Guard;
import dev.porthole.sqlguard.internal.jdbc.ResultMasks;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.lineage.Confinement;
import dev.porthole.sqlguard.internal.lineage.Sources;
import dev.porthole.sqlguard.internal.lineage.Trace;
import dev.porthole.sqlguard.internal.parse.NormalizedQuery;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.relation.CatalogFacts;
import dev.porthole.sqlguard.internal.relation.Relation;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Admits the call of a procedure in a query. A body that passes the guard is traced, and any other masked as in a script. */
public final class ProcedureTracer {
    private final ScriptParts parts;
    private final ScriptRows rows;
    private final Policy policy;
    private final TokenList call;
    private final ProcedureArguments arguments;

    private ProcedureTracer(Session session, ScriptParts parts, TokenList call, List<@Nullable Object> parameters) {
        this.parts = parts;
        this.rows = new ScriptTracer(session, parts).rows(true);
        this.policy = session.call().policy();
        this.call = call;
        this.arguments = new ProcedureArguments(call, parameters);
    }

    /** Throws {@code not_allowed}, or {@code not_read_only} for a procedure that could keep what it writes. */
    public static AdmittedSql admit(
            Session session, ScriptParts parts, CheckedBatch batch, List<@Nullable Object> parameters)
            throws SQLException {
        ProcedureTracer tracer = new ProcedureTracer(
                session, parts, batch.statements().get(0).sql().tokens(), parameters);
        QualifiedName name = requireNonNull(batch.procedure());
        try {
            ResultMasks masks = tracer.masks(
                    name, NamedProcedures.require(tracer.rows.sources().facts(), name, batch, parameters));
            if (tracer.policy.mask() == Policy.Mask.PII && masks.mayTouchSensitive()) {
                session.call().spendLookups(tracer.arguments.lookups());
            }
            // It may leave temporary tables, locks and settings behind.
            session.discardAfterUse();
            return new AdmittedSql(List.of(masks), batch, parameters, false);
        } catch (CatalogFacts.LookupFailed failure) {
            throw failure.error();
        } catch (Untraceable tooMuch) {
            throw PortholeException.notAllowed(
                    "What " + name + " runs cannot be followed: " + tooMuch.getMessage() + ".",
                    "Read its definition with procedure_info, and send the SELECT that you need.");
        }
    }

    private ResultMasks masks(QualifiedName name, List<Relation> procedures) {
        if (rows.sources().facts().call().environment().isConfined()) {
            Confinement.require(rows.sources(), call);
        }
        ReachableCode code = rows.routinesAndTriggersOf(call);
        if (code.commitsWrites()) {
            throw new PortholeException(
                    ErrorCode.NOT_READ_ONLY,
                    name + " writes and has a COMMIT of its own, so a rollback might not undo it.",
                    "A change needs the execute tool, which a person can grant for this environment.");
        }
        if (code.runsText() && !arguments.holdNoCode(parts.dialect())) {
            throw new PortholeException(
                    ErrorCode.NOT_READ_ONLY,
                    name + " runs text as SQL, of which an argument could become a part.",
                    "Pass only numbers, dates, GUIDs and single words that begin no statement. Or read its definition"
                            + " with procedure_info, and send the SELECT that you need.");
        }
        Optional<ResultMasks> traced = procedures.size() == 1 ? trace(name, procedures.get(0)) : Optional.empty();
        if (traced.isPresent() || !policy.masks()) {
            return traced.orElse(TracedMasks.unmasked(null));
        }
        ResultMasks all = rows.of(call);
        return new ProcedureMasks(null, List.of(), all, all.mayTouchSensitive() || code.mayQuoteSensitive());
    }

    private Optional<ResultMasks> trace(QualifiedName name, Relation procedure) {
        Optional<CheckedBatch> body = body(procedure);
        if (body.isEmpty()) {
            return Optional.empty();
        }
        Sources sources = rows.sources();
        List<ResultMasks> results = new ArrayList<>();
        try {
            for (CheckedStatement statement : body.get().statements()) {
                // The owner's own conditions are exempt, as in a view, but not those that the caller has a hand in.
                boolean enforced = policy.mask() == Policy.Mask.PII
                        && !arguments.isEmpty()
                        && statement.sql().tokens().stream().anyMatch(token -> token.kind() == Token.Kind.VARIABLE);
                NormalizedQuery query =
                        NormalizedQuery.of(sources.grammar(), statement.traced().tokens(), List.of());
                TracedMasks masks = policy.masks()
                        ? TracedMasks.traced(
                                List.of(), new Trace(query, sources, procedure, enforced).outputs(), sources)
                        : TracedMasks.unmasked(List.of());
                if (statement.isRead()) {
                    results.add(masks);
                }
            }
        } catch (Untraceable | StackOverflowError unclear) {
            return Optional.empty();
        }
        List<String> tables = QueriedTables.of(parts, body.get())
                .map(read ->
                        Stream.concat(Stream.of(name.toString()), read.stream()).toList())
                .orElse(null);
        ResultMasks others = policy.masks()
                ? ScriptRows.maskedWhole("its body has no read for this result")
                : TracedMasks.unmasked(List.of());
        return Optional.of(new ProcedureMasks(tables, results, others, sources.touchedSensitive()));
    }

    private Optional<CheckedBatch> body(Relation procedure) {
        String text = procedure.definition();
        try {
            return rows.sources()
                    .definitions()
                    .tokens(text)
                    .flatMap(tokens -> rows.lookup().asBatch(requireNonNull(text), tokens))
                    .map(batch -> Guard.batch(parts.dialect(), batch));
        } catch (PortholeException doesMoreThanRead) {
            return Optional.empty();
        }
    }

    /** The text of a body without the {@code BEGIN} and {@code END} around it, or a last {@code RETURN}. */
    public static String statementsOf(String text, TokenList body) {
        TokenList inner = withoutSemicolons(body);
        if (inner.at(0).is("BEGIN") && inner.at(inner.size() - 1).is("END")) {
            inner = withoutSemicolons(inner.part(1, inner.size() - 1));
        }
        int last = inner.size() - (inner.at(inner.size() - 1).kind() == Token.Kind.NUMBER ? 2 : 1);
        inner = inner.at(last).is("RETURN") ? inner.part(0, last) : inner;
        return inner.isEmpty()
                ? ""
                : text.substring(
                        inner.get(0).start(), inner.get(inner.size() - 1).end());
    }

    private static TokenList withoutSemicolons(TokenList tokens) {
        int end = tokens.size();
        while (tokens.at(end - 1).isSymbol(";")) {
            end--;
        }
        return tokens.part(0, end);
    }
}
